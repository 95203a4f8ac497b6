// Shows the score page in a frame on a page that is not ours, and follows a Play link.
//
//     node frame.js URL

import { expect, inChromium } from "./support.js";

const [url] = process.argv.slice(2);

await inChromium(url, "desktop", async (page) => {
  await page.setContent(`<iframe src="${url}scores/" width="1000" height="700"></iframe>`);
  await page.frameLocator("iframe").locator("#tt").getByText("Play", { exact: true }).click();
  await page.waitForURL(`${url}?door=tt`);
  await expect(page, /New account/);
});
