// Bytes from base64, and an uncompressed zip of [name, bytes] pairs with ASCII names.

function fromBase64(text) {
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
}

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

function zip(files) {
  const short = (value) => [value & 255, (value >>> 8) & 255];
  const long = (value) => [...short(value), ...short(value >>> 16)];
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [text, bytes] of files) {
    const name = new TextEncoder().encode(text);
    // Version, flags, method, time, date (1980-01-01), checksum, both sizes, name and extra lengths.
    const facts = [
      ...[20, 0, 0, 0, 33].flatMap(short),
      ...[crc32(bytes), bytes.length, bytes.length].flatMap(long),
      ...[name.length, 0].flatMap(short),
    ];
    const header = Uint8Array.from([...long(0x04034b50), ...facts, ...name]);
    entries.push(header, bytes);
    directory.push(...long(0x02014b50), ...short(20), ...facts, ...Array(10).fill(0), ...long(offset), ...name);
    offset += header.length + bytes.length;
  }
  const end = [...long(0x06054b50), ...[0, 0, files.length, files.length].flatMap(short)];
  end.push(...long(directory.length), ...long(offset), ...short(0));
  return new Blob([...entries, Uint8Array.from(directory), Uint8Array.from(end)], { type: "application/zip" });
}
