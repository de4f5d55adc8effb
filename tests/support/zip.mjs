// Zip archives for tests, including ones that no archiver would make.
import zlib from 'node:zlib';

function pack(...fields) {
  const buffer = Buffer.alloc(fields.reduce((sum, [bytes]) => sum + bytes, 0));
  fields.reduce((at, [bytes, value]) => buffer.writeUIntLE(value, at, bytes), 0);
  return buffer;
}

const short = (value) => [2, value];
const long = (value) => [4, value];
const [UNIX, UTF8_NAMES, DEFLATED] = [0x0314, 0x800, 8];

/** Each entry is [path, content, { mode, claimedSize }]. */
export function zipOf(entries) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, content, { mode = 0o100644, claimedSize } = {}] of entries) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = zlib.deflateRawSync(bytes, { level: 1 });
    // The check sum of a zip is the one that ends a gzip stream.
    const gzipped = zlib.gzipSync(bytes, { level: 0 });
    const shared = pack(
      ...[20, UTF8_NAMES, DEFLATED, 0, 0x21].map(short),
      long(gzipped.readUInt32LE(gzipped.length - 8)),
      ...[packed.length, claimedSize ?? bytes.length].map(long),
      ...[name.length, 0].map(short),
    );
    const place = pack(...[0, 0, 0, 0, mode].map(short), long(offset));
    directory.push(pack(long(0x02014b50), short(UNIX)), shared, place, name);
    bodies.push(Buffer.concat([pack(long(0x04034b50)), shared, name, packed]));
    offset += bodies.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  const counts = [0, 0, entries.length, entries.length].map(short);
  const end = pack(long(0x06054b50), ...counts, long(listed.length), long(offset), short(0));
  return Buffer.concat([...bodies, listed, end]);
}

/** The entries of an archive, read from its directory, in the form that zipOf() takes. */
export function entriesOf(zip) {
  const entries = [];
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50;) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const packed = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    entries.push([
      zip.toString('utf8', at + 46, at + 46 + name),
      String(zip.readUInt16LE(at + 10) === DEFLATED ? zlib.inflateRawSync(packed) : packed),
      { mode: zip.readUInt16LE(at + 40) },
    ]);
    at += 46 + name + extra + comment;
  }
  return entries;
}
