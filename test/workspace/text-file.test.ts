import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { decodeText, encodeText } from '../../src/workspace/text-file';

const text = 'The café took €5 “yesterday”.\r\n';

it.each([
  ['utf8', false],
  ['utf8', true],
  ['utf16le', true],
  ['utf16le', false],
  ['utf16be', true],
  ['windows1252', false],
])('reads %s (mark: %s) and writes the same bytes back', async (name, addBOM) => {
  const bytes = iconv.encode(text, name, { addBOM });
  const file = await decodeText(bytes, 'file');
  expect(file.text).toBe(text);
  expect(await encodeText(file.text, file.encoding)).toEqual(bytes);
});

it('refuses binary data, and a character that the encoding lacks', async () => {
  await expect(decodeText(Buffer.from('PK\x03\x04\0\0\0\0abcdefghij'), 'a.zip')).rejects.toThrow(
    /not a text/,
  );
  await expect(encodeText('→', { name: 'windows1252', bom: false })).rejects.toThrow(/lacks/);
});
