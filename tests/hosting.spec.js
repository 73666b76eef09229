import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { CAUSE, MAIL } from "./support/logs.js";
import { DIST, serveSite } from "./support/site.js";
import { expect, test } from "./support/test.js";

// The budgets are 250 and 1,800 KB, and `./dev bench` reports against them. These limits stop growth.
test("the download does not grow", () => {
  const assets = readdirSync(DIST).find((name) => name.startsWith("app-"));
  const names = readdirSync(new URL(assets, DIST)).filter((name) => !/^(encoder|rules|triage|examples)/.test(name));
  const kilobytes = (some) => {
    const paths = ["index.html", "whyfail-rules.toml", ...some.map((name) => `${assets}/${name}`)];
    return paths.reduce((sum, path) => sum + gzipSync(readFileSync(new URL(path, DIST))).length, 0) / 1000;
  };
  expect
    .soft(kilobytes(names.filter((name) => !/^(log-worker|slicer)/.test(name))), "the page")
    .toBeLessThanOrEqual(400);
  expect.soft(kilobytes(names), "all that a verdict needs").toBeLessThanOrEqual(2420);
});

test("a verdict fetches nothing that the budget leaves out", async ({ page, site, visit }) => {
  const fetched = [];
  for (const name of ["encoder-worker", "rules-worker", "triage-worker"]) {
    site.edits[`${name}.js`] = () => void fetched.push(name);
  }
  const app = await visit(page, site.url);
  await app.paste(MAIL);
  expect(fetched).toEqual([]);
  await app.share();
  expect(fetched).toEqual(["encoder-worker"]);
});

test("the policy allows no other origin, and no referrer is sent", async ({ page, site }) => {
  const other = await serveSite();
  await page.goto(site.url);
  const reach = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  expect(await page.evaluate(reach, other.url)).toBe("blocked");
  const [request] = await Promise.all([
    page.waitForRequest(other.url),
    page.evaluate((url) => location.assign(url), other.url),
  ]);
  expect(request.headers().referer).toBeUndefined();
  other.stop();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });
  const isStored = (page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null);

  test("after one visit it works offline, sharing included", async ({ app, page, site, visit }) => {
    await isStored(page);
    site.stop();
    await page.reload();
    await app.button("Bazel, in a Jenkins mail").click();
    await expect(app.cause).toHaveText(CAUSE);
    const other = await visit(await page.context().newPage(), await app.share());
    await expect(other.cause).toHaveText(CAUSE);
  });

  test("a host may redirect the page's address", async ({ app, page, site }) => {
    await isStored(page);
    const folder = new URL(site.url).pathname;
    site.redirects[`${folder}index.html`] = folder;
    await page.goto(`${site.url}index.html`);
    await app.paste(MAIL);
    await expect(app.cause).toHaveText(CAUSE);
  });

  test("a page that was stored through a redirect opens offline", async ({ page, site, visit }) => {
    const folder = new URL(site.url).pathname;
    site.redirects[folder] = `${folder}index.html`;
    const app = await visit(page, site.url);
    await isStored(page);
    site.stop();
    await page.goto(site.url);
    await app.paste(MAIL);
    await expect(app.cause).toHaveText(CAUSE);
  });

  test("a later load picks up a new release, and stores it", async ({ app, page, site }) => {
    await isStored(page);
    site.edits["index.html"] = (html) => String(html).replace("Try an example", "A newer release");
    site.edits["service-worker.js"] = (source) => String(source).replace('name: "app-', 'name: "app-new');
    await page.reload();
    await expect(page.getByText("A newer release")).toBeVisible();
    await page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
    });
    await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
    await expect
      .poll(() => page.evaluate(() => navigator.serviceWorker.ready.then((it) => !it.installing && !it.waiting)))
      .toBe(true);
    site.stop();
    await page.reload();
    await expect(page.getByText("A newer release")).toBeVisible();
    await app.paste(MAIL);
  });
});
