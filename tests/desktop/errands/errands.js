import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const LETTER = `Dear Mr Okafor,
Thank you for your order of 12 March. The parcel left our store today.
Please ignore our earlier reminder.
Mr Okafor's account number is 4471.
Yours sincerely,`;

/** Fills the workspace, and gives ten errands that are each judged by their files. */
export async function officeErrands({ workspace, convert, makeSheet }) {
  const at = (...parts) => join(workspace, ...parts);
  const text = (name) => readFile(at(name), "utf8");
  async function asText(name, kind) {
    await convert(name, kind, at(".judged"));
    return (await text(`.judged/${name.replace(/\w+$/, kind)}`)).replace("\uFEFF", "").trim();
  }
  const rows = async (name) => (await asText(name, "csv")).split("\n").map((row) => row.split(","));

  for (const name of ["stock", "prices", "orders"]) await makeSheet(name, 200);
  await writeFile(at("letter.txt"), LETTER);
  await convert("letter.txt", "odt");
  for (const name of ["reply", "notice"])
    await writeFile(at(`${name}.odt`), await readFile(at("letter.odt")));
  await mkdir(at("scans"));
  for (const name of ["inv-1.txt", "inv-2.txt", "memo.txt", "scan0042.txt"])
    await writeFile(at("scans", name), name);
  const settings = Array.from({ length: 400 }, (_, line) => `option_${line} = ${line}`);
  await writeFile(at("server.txt"), settings.with(311, "timeout = 30").join("\n"));

  return [
    {
      task: "In stock.ods, set the Qty of Item 137 to 950, and save.",
      isDone: async () =>
        (await rows("stock.ods")).every(
          ([, qty], row) => row === 0 || qty === String(row === 137 ? 950 : row),
        ),
    },
    {
      task: "In prices.ods, add a column D headed Value that multiplies Qty by Price for every row, and save.",
      isDone: async () =>
        (await rows("prices.ods")).every(
          ([, qty, price, value], row) => value === (row ? String(qty * price) : "Value"),
        ),
    },
    {
      task: "Sort orders.ods by Price, the highest first, with the header still on top, and save.",
      isDone: async () =>
        (await rows("orders.ods")).every(
          ([name], row) => name === (row ? `Item ${201 - row}` : "Name"),
        ),
    },
    {
      task: "In letter.odt, change Mr Okafor to Dr Okafor everywhere, and save.",
      isDone: async () => (await asText("letter.odt", "txt")) === LETTER.replaceAll("Mr", "Dr"),
    },
    {
      task: 'In reply.odt, remove the line about the reminder, add a last line that reads exactly "iPhone team (c) ACme", and save.',
      isDone: async () =>
        (await asText("reply.odt", "txt")) ===
        `${LETTER.replace(/Please.*\n/, "")}\niPhone team (c) ACme`,
    },
    {
      task: "Export notice.odt as notice.pdf, in the same folder.",
      isDone: async () =>
        existsSync(at("notice.pdf")) && (await text("notice.pdf")).startsWith("%PDF"),
    },
    {
      task: "With the file manager, rename scans/scan0042.txt to contract.txt.",
      isDone: async () =>
        existsSync(at("scans/contract.txt")) && !existsSync(at("scans/scan0042.txt")),
    },
    {
      task: "With the file manager, make a folder scans/Invoices and move the two inv- files into it.",
      isDone: async () =>
        existsSync(at("scans/Invoices")) &&
        !existsSync(at("scans/inv-1.txt")) &&
        (await readdir(at("scans/Invoices"))).join() === "inv-1.txt,inv-2.txt",
    },
    {
      task: "In server.txt, in the text editor, double the timeout, and save.",
      isDone: async () =>
        (await text("server.txt")).trim() === settings.with(311, "timeout = 60").join("\n"),
    },
    {
      task: `In a new Mousepad document, write the two lines "Müsli" and "Crème fraîche", and save it as ${at("shopping.txt")}.`,
      isDone: async () =>
        existsSync(at("shopping.txt")) &&
        (await text("shopping.txt")).trim() === "Müsli\nCrème fraîche",
    },
  ];
}
