/** Export and import. */

import { request } from "../core/api.js";
import { find, tag } from "../core/dom.js";
import { complain } from "../core/toasts.js";
import { change } from "./changes.js";

/** As the server has it. Checking here too spares the upload. */
const MOST_MEGABYTES = 200;

export function startTransfer() {
  const upload = find("upload", HTMLInputElement);
  find("export").onclick = () => download().catch(complain);
  find("import").onclick = () => upload.click();
  upload.onchange = () => {
    const file = upload.files?.[0];
    upload.value = "";
    if (file && file.size > MOST_MEGABYTES * 1e6) {
      complain(`nothing changed: ${file.name} is over the limit of ${MOST_MEGABYTES} MB`);
    } else if (file) {
      change("import", file).catch(complain);
    }
  };
}

async function download() {
  const href = URL.createObjectURL(await (await request("export")).blob());
  tag("a", { href, download: "memory.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
