// Cuts a PNG out of Xvfb's screen. WebDriver's own screenshot never answers at most sizes, in WebKitGTK 2.50.
const fs = require("node:fs");
const zlib = require("node:zlib");

const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const EIGHT_BIT_RGB = Buffer.from([8, 2, 0, 0, 0]);

function bigEndian(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

function chunk(type, data) {
  const named = Buffer.concat([Buffer.from(type), data]);
  // Debian's Node has no CRC-32 but the one that ends a gzip file.
  const zipped = zlib.gzipSync(named);
  return Buffer.concat([bigEndian(data.length), named, bigEndian(zipped.readUInt32LE(zipped.length - 8))]);
}

/** The file is an XWD image: a header, a palette, and then four bytes a pixel, blue first. */
exports.cutPng = function cutPng(file, { x, y, width, height }) {
  const screen = fs.readFileSync(file);
  const [headerSize, bytesPerLine, colors] = [0, 48, 76].map((offset) => screen.readUInt32BE(offset));
  const rows = Array.from({ length: height }, (_, down) => {
    const start = headerSize + 12 * colors + (y + down) * bytesPerLine + 4 * x;
    // A row's first byte says that it is not filtered.
    const row = Buffer.alloc(1 + 3 * width);
    for (let across = 0; across < width; across += 1) row.writeUIntBE(screen.readUIntLE(start + 4 * across, 3), 1 + 3 * across, 3);
    return row;
  });
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk("IHDR", Buffer.concat([bigEndian(width), bigEndian(height), EIGHT_BIT_RGB])),
    chunk("IDAT", zlib.deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
};
