import { compileKeywords, splitWords } from "./words.ts";

/** In order of precedence: "product price" is a price, and "question id" is no question. */
const COLUMN_KEYWORDS = {
  ignored: `id, no, nr, sku, code, kod*, barcode, barkod, ean, *nummer, number, référence, código, артикул, код, номер,
    رقم, رمز, old, previous, was, compare at, eski, önceki, alış, maliyet, alter, uvp, einkauf*, ancien, anterior,
    старая, закупочная, قديم, سابق, date, tarih*, datum, fecha, дата, تاريخ, stock, stok, url, link, image`,
  currency: "currency, para birimi, döviz*, währung, waehrung, devise, monnaie, moneda, divisa, валюта, عملة",
  price: `price*, cost*, fee, fees, rate, rates, fare, amount, fiyat*, ücret*, tutar*, bedel*, *preis, *preise, *kosten,
    *gebühr, betrag, prix, tarifs, coût, montant, precio*, costo, coste, importe, pvp, цена, цены, стоимость, سعر,
    أسعار, تكلفة, رسوم, ثمن`,
  category: `category, group, section, topic, type, kategori*, grup, konu, tür*, gruppe, thema, catégorie, categoría,
    tema, категория, раздел, тема, فئة, قسم`,
  answer: `answer*, response*, reply, cevap*, cevabı, yanıt*, *antwort*, réponse*, respuesta*, ответ*, جواب, إجابة,
    أجوبة, إجابات, رد`,
  question: "question*, ask, query, soru*, *frage, *fragen, pregunta*, вопрос*, سؤال, أسئلة",
  variant: `size, variant, option, color, colour, beden, boy, boyut, ebat, seçenek, renk, größe, variante, farbe, taille,
    couleur, talla, tamaño, размер, вариант, цвет, حجم, مقاس, لون`,
  name: `name, title, item*, product*, service*, treatment*, procedure*, plan, package, model, dish, course, room, ürün*,
    hizmet*, tedavi*, işlem*, paket*, ad, adı, isim, produkt*, artikel*, *leistung*, behandlung*, bezeichnung, nom,
    produit*, article*, prestation*, soin*, désignation, forfait, nombre, servicio*, artículo*, tratamiento*,
    название, наименование, товар*, услуг*, процедура, منتج, خدمة, اسم, صنف, علاج`,
};

export type ColumnRole = keyof typeof COLUMN_KEYWORDS;

const COLUMN_PATTERNS = Object.entries(COLUMN_KEYWORDS).map(
  ([role, keywords]) => [role as ColumnRole, compileKeywords(keywords)] as const,
);
const SHORT_HEADERS = new Map<string, ColumnRole>([
  ["q", "question"],
  ["a", "answer"],
  // French for a price, and German for a plan.
  ["tarif", "price"],
  ["tarifa", "price"],
]);
const MAX_HEADER_CHARS = 60;

/** The words of a header, also of one written as "unitPrice" or "unit_price". */
export const normalizeHeader = (header: string): string =>
  header.length > MAX_HEADER_CHARS ? "" : splitWords(header.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")).join(" ");

export function classifyColumn(header: string): ColumnRole | undefined {
  const words = normalizeHeader(header);
  return SHORT_HEADERS.get(words) ?? COLUMN_PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
}
