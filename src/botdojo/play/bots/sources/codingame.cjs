// The globals that CodinGame gives a JavaScript bot. Node loads this file before the bot.
const fs = require("fs");

const chunk = Buffer.alloc(1 << 16);
let unread = Buffer.alloc(0);

function readMore() {
  try {
    const count = fs.readSync(0, chunk);
    if (count === 0 && unread.length === 0) process.exit(0); // The game is over.
    unread = Buffer.concat([unread, count ? chunk.subarray(0, count) : Buffer.from("\n")]);
  } catch (error) {
    if (error.code !== "EAGAIN") throw error;
  }
}

globalThis.readline = () => {
  while (!unread.includes("\n")) readMore();
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end).replace(/\r$/, "");
  unread = unread.subarray(end + 1);
  return line;
};
globalThis.print = console.log;
globalThis.printErr = console.error;
