import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { failure, MAILBOX } from "./support/mailbox.js";
import { cli, expect, file, test } from "./support/test.js";

const mailbox = file("builds.mbox", MAILBOX);
const groupsOf = (page) => page.getByTestId("triage").getByTestId("group");

async function exported(app, form) {
  await app.button("Export").click();
  return app.download(() => app.button(form).click());
}

test("a mailbox of 200 gives its five causes, with their counts and dates", async ({ app, page }) => {
  await app.pick(mailbox);
  await expect(page.getByTestId("triage")).toContainText("200 runs: 165 failed for 5 causes, 35 passed");
  await expect(groupsOf(page)).toHaveText([
    /^60 runs.*'money'.*gone\s*2031-03-01 to 2031-03-06/s,
    /^45 runs.*No space left.*gone\s*2031-03-07 to 2031-03-15/s,
    /^30 runs.*timed out.*Test TestCart.*Began after \w{10}, at \w{10}.*coming and going\s*2031-03-07 to 2031-03-19/s,
    /^20 runs.*timed out.*gone\s*2031-03-16 to 2031-03-17/s,
    /^10 runs.*cache\.example.*new\s*2031-03-20/s,
  ]);
  const bars = (index) => groupsOf(page).nth(index).locator("svg path").boundingBox();
  const [first, last] = [await bars(0), await bars(4)];
  expect(first.x + first.width).toBeLessThan(last.x);
  await page.evaluate(axe.source);
  expect((await page.evaluate(() => window.axe.run({ preload: false }))).violations).toEqual([]);

  const unnamed = (text) => JSON.parse(text.replaceAll("standard input", "builds.mbox"));
  expect(unnamed(await exported(app, "JSON"))).toEqual(unnamed(cli(["triage", "-", "--format", "json"], MAILBOX)));
});

test("a click opens a run at its cause, and Back returns to the same place", async ({ app, page }) => {
  await page.setViewportSize({ width: 900, height: 400 });
  await app.pick(file("builds.mbox.gz", gzipSync(MAILBOX)));
  await groupsOf(page).first().locator(".group-cause").click();
  await expect(app.cause).toContainText("/w/60/cart.c");
  await app.button("All runs").click();

  await groupsOf(page).last().getByRole("button", { name: "Runs", exact: true }).click();
  const run = page.getByRole("button", { name: /#193$/ });
  await run.click();
  await expect(app.cause).toContainText("after 193 ms");
  await expect(page.getByTestId("triage")).toHaveCount(0);
  await page.goBack();
  await expect(run).toBeInViewport();
  await expect(run).toBeFocused();
  await app.reloadOnceStored();
  await expect(run).toBeInViewport();

  await page.getByRole("combobox").selectOption({ label: "builds.mbox.gz#62 (passed)" });
  await expect(app.verdict).toContainText("This run passed");
  await app.reloadOnceStored();
  await app.button("All runs").click();
  await expect(groupsOf(page)).toHaveCount(5);
});

test("a run that is opened again has its bookmarks and its words to mask", async ({ app, page }) => {
  await app.pick(mailbox);
  const open = () => groupsOf(page).first().locator(".group-cause").click();
  await open();
  await app.reaches("ready");
  await app.press("b");
  await expect(app.log.locator(".bookmarked")).toHaveCount(1);
  await app.share();
  await app.field("Also mask").fill("cart");
  await app.press("Escape");
  await app.button("All runs").click();
  await open();
  await expect(app.log.locator(".bookmarked")).toHaveCount(1);
  await app.share();
  await expect(app.field("Also mask")).toHaveValue("cart");
});

test("of several files, one that cannot be read is named and none is dropped", async ({ app, page }) => {
  const logs = [0, 1].map((n) => file(`${n}.log`, failure(0, n)));
  await app.pick([...logs, file("notes.txt", "Ask about the cart.\n"), file("a.out", "\x7fELF\x02\x01")]);
  const triage = page.getByTestId("triage");
  await expect(triage).toContainText("3 runs: 2 failed for 1 cause, 1 with no cause found");
  await expect(triage).toContainText(/a\.out.*binary/);
  await triage.getByRole("button", { name: /^Signature [0-9a-f]{12}$/ }).click();
  await expect(triage).toContainText("cart.c:#: error: unknown type name 'money'");
  await app.paste(" ", "error");
  await expect(groupsOf(page)).toHaveCount(1);
});

test("all four exports are masked, and markup stays text", async ({ app, page }) => {
  const secret = ["Summer", "2031", "x"].join("-");
  const log = `+ make\n=cart.c:3:1: error: <b>bold</b> password=${secret}\nFinished: FAILURE\n`;
  await app.pick([file("1.log", log), file("2.log", log)]);
  await expect(groupsOf(page)).toContainText("<b>bold</b>");
  for (const form of ["Markdown", "HTML", "CSV", "JSON"]) {
    const text = await exported(app, form);
    expect(text).toContain("password=[masked]");
    expect(text).not.toContain("Summer");
  }
});

test("a rule is tried across the batch, and explains its group once it is saved", async ({ app, page }) => {
  await app.pick(mailbox);
  await app.button("Known issues").click();
  await app.button("New rule").click();
  await app.field("Pattern (a regex)").fill("type name 'money(");
  await app.button("Try it on all runs").click();
  await expect(app.alert).toContainText(/unclosed/i);
  await app.field("Pattern (a regex)").fill("unknown type name 'money'");
  await app.button("Try it on all runs").click();
  await expect(page.getByTestId("trial")).toContainText("Matches 60 of 200 runs, and changes 60 verdicts");
  await app.field("Title").fill("The header was lost");
  await app.button("Save").click();
  await expect(app.button("New rule")).toBeFocused();
  await app.button("Close").click();
  await expect(groupsOf(page).first()).toContainText("The header was lost");
});

test("a rule is tried across the batch from one of its runs, after a reload too", async ({ app, page }) => {
  await app.pick([0, 1, 2].map((n) => file(`${n}.log`, failure(0, n))));
  await groupsOf(page).locator(".group-cause").click();
  await expect(app.cause).toContainText("money");
  await app.reloadOnceStored();
  await app.button("Add a known issue").click();
  await app.button("Try it on all runs").click();
  await expect(page.getByTestId("trial")).toContainText("Matches 3 of 3 runs");
});

test("Cancel ends the workers, and what was open stays", async ({ app, page, site }) => {
  await app.paste(failure(0, 0));
  site.edits["triage-worker_bg.wasm"] = () => new Promise(() => {});
  await app.pick(mailbox, "loading");
  await expect(page.getByRole("region", { name: "Progress" })).toContainText("200 runs");
  await app.button("Cancel").click();
  await app.reaches("ready");
  await expect(app.cause).toContainText("money");
  // The open log's, and a spare.
  await expect.poll(() => page.workers().length).toBeLessThan(3);
});

test("a word to mask holds for every run of the batch, and for its exports", async ({ app, page }) => {
  const log = (step) => `+ ${step}\ncurl: (6) Could not resolve host: zebra.example\nFinished: FAILURE\n`;
  await app.pick([file("a.log", log("fetch")), file("b.log", log("push")), file("zebra.png", "GIF89a")]);
  await page.getByRole("combobox").selectOption({ index: 1 });
  await app.share();
  await app.field("Also mask").fill("zebra");
  await app.press("Escape");
  await app.button("All runs").click();
  await expect(groupsOf(page)).toContainText(["[masked].example"]);
  expect(await exported(app, "Markdown")).not.toContain("zebra");
  await app.button("Known issues").click();
  await app.button("New rule").click();
  await app.field("Title").fill("The zebra is down");
  await app.field("Pattern (a regex)").fill("host: zebra");
  await app.button("Save").click();
  const rules = await app.download(() => app.dialog.getByRole("button", { name: "Export" }).click());
  expect(rules).toContain("The [masked] is down");
  expect(rules).not.toContain("zebra");
  await app.press("Escape");
  await expect(groupsOf(page).first()).toContainText("The [masked] is down");
  await page.getByRole("combobox").selectOption({ index: 2 });
  await app.share();
  await expect(app.field("Also mask")).toHaveValue("zebra");
});

test("an arrow key opens the list of runs, and no run", async ({ app, page }) => {
  await app.pick(mailbox);
  await page.getByRole("combobox").press("ArrowDown");
  await expect(page.locator("select:open")).toHaveValue("Runs…");
  await expect(groupsOf(page)).toHaveCount(5);
});

test("a batch outlasts the runs that are opened from it", async ({ app, page }) => {
  await app.pick(mailbox);
  for (let index = 1; index <= 51; index++) {
    await page.getByRole("combobox").selectOption({ index });
    await app.button("All runs").click();
  }
  await expect(groupsOf(page)).toHaveCount(5);
  await app.reloadOnceStored();
  await expect(groupsOf(page)).toHaveCount(5);
});
