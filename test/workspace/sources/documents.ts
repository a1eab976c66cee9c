import { strToU8, zipSync } from 'fflate';

/** A PDF of one page with one line of text. */
export function pdfOf(line: string) {
  const stream = `BT /F1 10 Tf 20 700 Td (${line}) Tj ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  // Without a cross-reference table the reader has to repair the file, which it must do quietly.
  return `%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`;
}

/** A Word document of one paragraph, with a tracked deletion before it. */
export function docxOf(text: string) {
  const deleted = '<w:del><w:r><w:delText>March 2021</w:delText></w:r></w:del>';
  const xml = `<w:document><w:body><w:p>${deleted}<w:r><w:t>${text}</w:t></w:r></w:p></w:body></w:document>`;
  return zipSync({ 'word/document.xml': strToU8(xml) });
}
