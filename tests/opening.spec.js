import { mkdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  ACTIONS,
  CAUSE,
  CAUSE_LINE,
  COMMAND_LINE,
  HIDDEN_PATH,
  MAIL,
  PASSED,
  TWO_FAILURES,
  UNKNOWN,
  UNKNOWN_CAUSE,
} from "./support/logs.js";
import { cli, expect, file, test } from "./support/test.js";

test("a paste shows the cause on the first screen, with its known issue", async ({ app, page }) => {
  await app.paste(MAIL);
  // With no waiting: "ready" promises it.
  const { y, height } = await page.evaluate(
    (line) => document.querySelector(`[data-line="${line}"]`).getBoundingClientRect().toJSON(),
    CAUSE_LINE,
  );
  expect(y).toBeGreaterThan((await app.log.boundingBox()).y);
  expect(y + height).toBeLessThan(800);
  await expect(app.cause).toHaveText(CAUSE);
  await expect(app.verdict.getByTestId("known-issue").getByRole("link")).toHaveAttribute("href", /^https:/);
  await expect(page).toHaveTitle("atlas-nightly #412 · whyfail");
});

test("a chip opens to its arguments, and closes again", async ({ app }) => {
  await app.paste(MAIL);
  await expect(app.log).not.toContainText(HIDDEN_PATH);
  const chip = app.row(COMMAND_LINE).getByTestId("fold").filter({ hasText: "150" });
  await chip.click();
  await expect(chip).toHaveAttribute("aria-expanded", "true");
  await expect(app.log).toContainText(HIDDEN_PATH);
  await app.press("Enter");
  await expect(app.log).not.toContainText(HIDDEN_PATH);
});

test("a fold opens to its lines", async ({ app }) => {
  await app.paste(MAIL);
  await expect(app.log).not.toContainText("registry.py");
  await app.log.getByTestId("fold").filter({ hasText: "frames" }).click();
  await expect(app.log).toContainText("registry.py");
});

test("a file can be picked, packed or dropped", async ({ app }) => {
  await app.pick(file("build.log", UNKNOWN));
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
  await app.pick(file("build.log.gz", gzipSync(MAIL)));
  await expect(app.cause).toHaveText(CAUSE);
  await app.drop("log", ACTIONS);
  await expect(app.cause).toContainText("Python.h");
});

test("of several files the failed one opens, and the others are listed", async ({ app, page }) => {
  await app.pick([file("lint.log", PASSED), file("books.log", UNKNOWN)]);
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
  await page.getByRole("combobox").selectOption({ label: "lint.log (passed)" });
  await expect(app.verdict).toContainText("This run passed");
  await expect(app.log).toContainText("the books are closed");
});

const PICTURE = Buffer.concat([Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), Buffer.alloc(600)]);

test("of several files, those that are no logs are named and the rest open", async ({ app, page }) => {
  await app.pick([file("empty.log", ""), file("books.log", UNKNOWN), file("shot.png", PICTURE)]);
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
  await expect(page.getByTestId("skipped")).toContainText(/empty\.log.*shot\.png/);
  await app.pick([file("empty.log", ""), file("shot.png", PICTURE)], "error");
  await expect(app.alert).toContainText(/empty\.log.*shot\.png/s);
});

test("a clipboard that holds text and a picture of it opens as the text", async ({ app, page }) => {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    clipboardData.items.add(new File([new Uint8Array(99)], "image.png", { type: "image/png" }));
    document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, UNKNOWN);
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
});

test("a dropped folder opens the files in and below it", async ({ app, page }) => {
  const folder = test.info().outputPath("logs");
  mkdirSync(`${folder}/nightly`, { recursive: true });
  for (const part of ["cur", "new", "tmp"]) mkdirSync(`${folder}/maildir/${part}`, { recursive: true });
  writeFileSync(`${folder}/maildir/tmp/unfinished`, PASSED);
  writeFileSync(`${folder}/maildir/uidlist`, PASSED);
  writeFileSync(`${folder}/lint.log`, PASSED);
  writeFileSync(`${folder}/nightly/books.log`, UNKNOWN);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
  await expect(page.getByRole("option")).toHaveText(["logs/lint.log (passed)", "logs/nightly/books.log (failed)"]);
});

test("a file to compare with that is no log is named", async ({ app, reader }) => {
  await app.paste(UNKNOWN);
  const linked = await reader(await app.share());
  await app.button("Close").click();
  for (const it of [app, linked]) {
    await it.drop("baseline", { "empty.log": "", "good.log": "+ make\nFinished: SUCCESS\n" });
    await expect(it.page.getByTestId("skipped")).toContainText("empty.log");
  }
});

test("an empty folder is nothing to compare with", async ({ app, page }) => {
  await app.paste(UNKNOWN);
  const folder = test.info().outputPath("empty");
  mkdirSync(folder, { recursive: true });
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: page.viewportSize().width - 100, y: 200, data });
  }
  await expect(app.alert).toContainText("no file to compare with");
  await expect(app.cause).toHaveText(UNKNOWN_CAUSE);
});

test("one line in the paste box is submitted by Enter or the button", async ({ app, page }) => {
  const box = app.field("Paste a log here");
  await box.fill(UNKNOWN_CAUSE);
  await box.press("Enter");
  await expect(app.row(1)).toHaveText(UNKNOWN_CAUSE);
  await page.goBack();
  await box.fill("make: *** No rule to make target 'shelf'.  Stop.");
  await app.button("Read it").click();
  await expect(app.row(1)).toContainText("shelf");
});

test("each example opens", async ({ app, page }) => {
  await app.button("Bazel, in a Jenkins mail").click();
  await expect(app.cause).toHaveText(CAUSE);
  await page.goBack();
  await app.button("pip, on GitHub Actions").click();
  await expect(app.cause).toContainText("Python.h");
});

test("markup in a log stays text", async ({ app, page }) => {
  const markup = `<img src=x onerror="document.title='ran'"><b>bold</b>`;
  await app.paste(UNKNOWN.replace("account", markup).replace("git fetch", markup));
  await expect(app.cause).toContainText(markup);
  await expect(app.log).toContainText(markup);
  await expect(page.locator(".workspace :is(img, b)")).toHaveCount(0);
});

test("a refusal names its remedy and loses nothing", async ({ app }) => {
  await app.paste(MAIL);
  await app.paste(" \n", "error");
  await expect(app.alert).toContainText(/empty/i);
  await app.pick(file("a.out", Buffer.concat([Buffer.from("\x7fELF\x02\x01\x01"), Buffer.alloc(4000)])), "error");
  await expect(app.alert).toContainText(/binary|not text/i);
  await expect(app.cause).toHaveText(CAUSE);
  await app.search.fill(HIDDEN_PATH);
  await expect(app.log).toContainText(HIDDEN_PATH);
  await app.button("Dismiss").click();
  await app.reaches("ready");
});

test("a paste into the search field is not a log", async ({ app, page }) => {
  await app.paste(MAIL);
  await page.evaluate(() => navigator.clipboard.writeText("genrule"));
  await app.search.focus();
  await app.press("ControlOrMeta+v");
  await expect(app.search).toHaveValue("genrule");
  await expect(app.cause).toHaveText(CAUSE);
});

test("a paste that comes before the Wasm is kept", async ({ page, site, visit }) => {
  let release;
  site.edits["whyfail-web_bg.wasm"] = async (bytes) => released.then(() => bytes);
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const app = await visit(page, site.url);
  await app.paste(MAIL, "loading");
  release();
  await expect(app.cause).toHaveText(CAUSE);
});

test("a worker that cannot start is reported", async ({ page, site }) => {
  site.edits["log-worker_loader.js"] = () => "import './missing.js'";
  await page.goto(site.url);
  await page.getByTestId("file").setInputFiles(file("build.log", MAIL));
  await expect(page.getByRole("alert")).toContainText("Reload the page");
});

test("the verdict steps through the findings", async ({ app }) => {
  await app.paste(TWO_FAILURES);
  await expect(app.cause).toContainText("token_t");
  await expect(app.verdict.locator(".verdict-reasons dd")).not.toBeEmpty();
  await app.button("Next finding").click();
  await expect(app.cause).toContainText("emit");
  await expect(app.row(4)).toHaveClass(/cursor/);
});

test("the card shows the cause's whole message", async ({ app, page }) => {
  const log = `+ cargo build
error[E0308]: mismatched types
 --> src/shelf.rs:4:22
  |
4 |     let count: u32 = "twelve";
  |                ---   ^^^^^^^^ expected \`u32\`, found \`&str\`

error: could not compile \`shelf\` (lib) due to 1 previous error
`;
  const [{ message }] = JSON.parse(cli(["--format", "json"], log)).findings;
  expect(message.length).toBeGreaterThan(1);
  await app.paste(log);
  for (const { text } of message) await expect(page.getByTestId("message")).toContainText(text.trim());
});

test("after a best guess, the next is one key away", async ({ app }) => {
  const log = `+ ./stock.sh
could not reach the cellar
counted jars
weighed some tins

sorted the shelf
swept up
could not find the ladder
locked up
went home
Finished: FAILURE
`;
  const [first, second] = JSON.parse(cli(["--format", "json"], log)).findings;
  await app.paste(log);
  await expect(app.cause).toHaveText(first.text);
  await expect(app.verdict).toContainText(/Guess 1 of.*best guess/);
  await app.press("]");
  await expect(app.cause).toHaveText(second.text);
  await expect(app.row(second.line)).toHaveClass(/cursor/);
});

test("a cause with no known issue can be looked up", async ({ app }) => {
  await app.paste(UNKNOWN);
  for (const name of ["Search the web", "Search GitHub issues"]) {
    const link = app.verdict.getByRole("link", { name });
    await expect(link).toHaveAttribute("href", /q=LedgerImbalanceError/);
    await expect(link).toHaveAttribute("rel", /noreferrer/);
  }
});

test("a search leaves out what the reader has masked", async ({ app }) => {
  await app.paste("+ ./weigh\nError: tenant zebracorp has no scale\nFinished: FAILURE\n");
  const link = app.verdict.getByRole("link", { name: "Search the web" });
  await expect(link).toHaveAttribute("href", /tenant\+zebracorp\+has/);
  await app.share();
  await app.field("Also mask").fill("Zebra");
  await app.press("Escape");
  await expect(link).toHaveAttribute("href", /tenant\+has/);
});

test("back and forward move between logs, none of which is in the address", async ({ app, page, site }) => {
  await app.paste(MAIL);
  await app.paste(UNKNOWN);
  expect(page.url()).toBe(site.url);
  await page.goBack();
  await expect(app.cause).toHaveText(CAUSE);
  await page.goBack();
  await app.reaches("empty");
  await page.goForward();
  await expect(app.cause).toHaveText(CAUSE);
});

test("a search that is begun while a log loads goes on in that log", async ({ app, page, site }) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.goto("about:blank");
  // Each log has a worker of its own, and the second one's is held back.
  let workers = 0;
  site.edits["slicer.js"] = (source) => (workers++ === 0 ? source : released.then(() => source));
  await page.goto(site.url);
  await app.paste(UNKNOWN);
  await app.paste(MAIL, "loading");
  const search = page.getByTestId("search");
  await search.click();
  await page.keyboard.type("Module");
  release();
  await expect(app.cause).toHaveText(CAUSE);
  await app.reaches("ready");
  await page.keyboard.type("NotFound");
  await expect(search).toHaveValue("ModuleNotFound");
  await expect(page.getByTestId("match-count")).toHaveAttribute("data-count", /^[1-9]/);
});
