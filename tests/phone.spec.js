import { CAUSE, CAUSE_LINE, MAIL, UNKNOWN } from "./support/logs.js";
import { expect, test } from "./support/test.js";

test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

test("the cause is on screen, and nothing scrolls sideways", async ({ app, page }) => {
  const expectToFit = async () => {
    const overflowing = await page
      .locator("html, dialog")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    expect(overflowing).toBe(0);
  };
  await expectToFit();
  await app.paste(MAIL);
  await expect(app.row(CAUSE_LINE)).toBeInViewport();
  await app.button("Filter").tap();
  await app.button("Steps").tap();
  await expect(page.getByRole("navigation", { name: "Steps" })).toBeVisible();
  await expectToFit();
  await app.share();
  await expectToFit();
});

test("the card shows the fix, and collapses to the cause", async ({ app, page }) => {
  const fix = page.getByTestId("known-issue").locator("dd").last();
  const logHeight = async () => (await app.log.boundingBox()).height;
  await app.paste(MAIL);
  await expect(fix).toBeInViewport({ ratio: 0.99 });
  const before = await logHeight();
  await app.button("The whole verdict").tap();
  await expect(fix).toBeHidden();
  await expect(app.cause).toHaveText(CAUSE);
  expect(await logHeight()).toBeGreaterThan(before + 150);
});

test("a long cause, its fix and the actions fit the screen beside the browser's bars", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  const path = `out/${"press/".repeat(90)}libpress.so`;
  await app.paste(
    `+ make\n/usr/bin/ld: warning: libcuda.so.1, needed by ${path}, not found (try using -rpath or -rpath-link)\n` +
      "libpress.so: undefined reference to `cuInit'\ncollect2: error: ld returned 1 exit status\n",
  );
  const fix = await page.getByTestId("known-issue").boundingBox();
  const actions = page.getByRole("group", { name: "Next steps" });
  await expect(app.cause).toHaveText(/libcuda\.so\.1.* not found/);
  await expect(actions).toBeInViewport({ ratio: 0.99 });
  expect(fix.y + fix.height).toBeLessThanOrEqual((await actions.boundingBox()).y);
  await expect(app.row(2)).toBeInViewport();
});

test("the card makes room for the filter and the steps, and comes back", async ({ app, page }) => {
  const issue = page.getByTestId("known-issue");
  await app.paste(MAIL);
  for (const name of ["Filter", "Steps"]) {
    await app.button(name).tap();
    await expect(issue).toBeHidden();
    expect((await app.log.boundingBox()).height).toBeGreaterThan(250);
    await app.button(name).tap();
    await expect(issue).toBeVisible();
  }
});

test("the card makes room for a filter that a reload brings back", async ({ app, page }) => {
  await app.paste(MAIL);
  await app.button("Filter").tap();
  await app.field("Only errors and warnings").check();
  await page.reload();
  await expect(app.button("The whole verdict")).toHaveAttribute("aria-expanded", "false");
  await expect(app.log).toBeInViewport({ ratio: 0.99 });
});

test("the card makes room for a selection", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await app.paste(MAIL);
  const top = async () => (await app.row(CAUSE_LINE).boundingBox()).y;
  const before = await top();
  await app.row(CAUSE_LINE).locator(".gutter").tap();
  await expect.poll(async () => (await app.log.boundingBox()).height).toBeGreaterThan(200);
  // Only the selection's bar may push the row up.
  const bar = await page.getByRole("region", { name: "Selected lines" }).boundingBox();
  expect(before - (await top())).toBeLessThanOrEqual(bar.height);
  await expect(page.getByText("Tap another number")).toBeInViewport();
  await expect(app.row(CAUSE_LINE)).toBeInViewport();
});

test("two taps select a range", async ({ app }) => {
  await app.paste(UNKNOWN);
  await app.row(1).locator(".gutter").tap();
  await app.row(3).locator(".gutter").tap();
  await expect(app.log.locator(".selected")).toHaveCount(3);
  await app.button("Copy").tap();
  await app.expectClipboard().toBe(UNKNOWN.split("\n").slice(0, 3).join("\n"));
});

test("a phone that is turned shows the cause, and keeps the place", async ({ app, page }) => {
  await app.paste(MAIL);
  const top = await app.topLine();
  await page.setViewportSize({ width: 750, height: 342 });
  await expect(app.cause).toBeInViewport({ ratio: 0.99 });
  await expect(app.row(top)).toBeInViewport();
  expect((await app.log.boundingBox()).height).toBeGreaterThan(50);
});

test("in a short window the log keeps its rows beside the filter and the selection's bar", async ({ app, page }) => {
  await page.setViewportSize({ width: 640, height: 360 });
  await app.paste(MAIL);
  await app.button("Filter").click();
  await app.row(CAUSE_LINE).locator(".gutter").tap();
  await expect(page.locator(".selection-bar")).toBeAttached();
  expect((await app.log.boundingBox()).height).toBeGreaterThan(60);
});
