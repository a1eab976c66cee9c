import { describe, expect, test } from 'vitest';
import { check, problems } from './support';

describe("an analyst's shorthand", () => {
  test.each([
    [
      'Revenue was $4 million, versus $3 million in the third quarter of 2021.',
      'Q3 2022 revenue was $4M.',
      'Q3 2023 revenue was $4M.',
    ],
    [
      'Fourth quarter sales grew. For 2023, we expect more.',
      'Q4 2022 sales grew.',
      'Q4 2021 sales grew.',
    ],
    ['We expect a recovery in the back half.', 'Sees recovery in H2.', 'Sees recovery in H1.'],
    [
      'This is 2021. Prices ease in the first half of next year.',
      'Prices ease in H1 2022.',
      'Prices ease in H2 2022.',
    ],
    [
      'Sales were up sequentially in the third quarter.',
      'Q3 sales were up on Q2.',
      'Q2 sales were up.',
    ],
    [
      'In the third quarter we grew. Next quarter we expect less.',
      'It expects less in Q4.',
      'It expects less in Q1.',
    ],
    [
      'Earnings were $1.10 a share, up from $0.95.',
      'Earnings rose 15 cents to $1.10.',
      'Earnings rose 25 cents to $1.10.',
    ],
    [
      'Margin was 12.5%, compared with 11.0%.',
      'Margin rose 1.5 points.',
      'Margin rose 2.5 points.',
    ],
    ['Earnings doubled to $0.90.', 'EPS $0.90 vs. $0.45.', 'EPS $0.90 vs. $0.55.'],
    [
      'It will raise the fee by $2 to $15.',
      'The fee goes from $13 to $15.',
      'The fee goes from $12 to $15.',
    ],
    ['It will cut the fee by $2 to $15.', 'The fee used to be $17.', 'The fee used to be $18.'],
    [
      'Sales went from $50 million to $150 million.',
      'Sales are 3x as high.',
      'Sales are 4x as high.',
    ],
    ['We had a loss of $0.12 per share.', 'EPS was ($0.12).', 'EPS was $0.12.'],
    ['Sales declined by 3%.', 'Sales growth was -3%.', 'Sales +3%.'],
    ['Margins contracted 60 basis points.', 'Margins -60bps.', 'Margins were up 60bps.'],
    ['Currency was a 2% headwind. Price added 3%.', 'FX -2%.', 'Price -3%.'],
    [
      'We expect sales to be flat to up 2%.',
      'Sees sales growth of 0-2%.',
      'Sees sales growth of 1-2%.',
    ],
    ['We produced 214,000 barrels a day.', 'Output 214 Mboe/d.', 'Output 214 MMboe/d.'],
    ['Sales were 30 million dollars.', 'Sales were 30 MUSD.', 'Sales were 30 MEUR.'],
    ['Sales were SEK 30 million.', 'Sales were MSEK 30.', 'Sales were KSEK 30.'],
    [
      'The plant closes in 2028, two years earlier than planned.',
      'The plant was planned to close in 2030.',
      'The plant was planned to close in 2026.',
    ],
    [
      'We expect capex of $600 million to $660 million.',
      'Capex of about $630 million.',
      'Capex of $630 million.',
    ],
    ['The fare is 8 dollars 20.', 'The fare is $8.20.', 'The fare is $8.02.'],
    [
      'She won by three hundredths of a second.',
      'She won by 0.03 seconds.',
      'She won by 0.3 seconds.',
    ],
    ['The mill shut in June of 94.', 'The mill shut in June 1994.', 'The mill shut in June 1949.'],
    ['We sail on August twenty-three.', 'We sail on 23 August.', 'We sail on 20 August.'],
    ['It is dated 20220914.', 'It is dated 14 September 2022.', 'It is dated 9 September 2022.'],
    ['It is due 10/17.', 'It is due October 17.', 'It is due October 1.'],
  ])('"%s" supports "%s" but not "%s"', (source, right, wrong) => {
    expect(problems(source, right)).toEqual([]);
    expect(problems(source, wrong)).toHaveLength(1);
  });

  test('a year is not counted from one that is compared with a stated year', () => {
    const source = 'In 2023 sales rose, compared with 2019.';
    expect(problems(source, 'In 2020 sales rose.')).toHaveLength(1);
  });

  test('"has" is no plural of hectares', () => {
    expect(check('Room 22 is free.', 'Room 22 has a view.').facts[0]?.text).toBe('22');
  });
});

describe('names', () => {
  test.each([
    ['The coronavirus hurt our stores.', 'The stores were hurt by Covid-19.'],
    ['We earned $9 million.', 'The Company posted Net Income of $9 million in its 10-K.'],
    ['The Bank of England held rates.', 'Rates were held by the BoE.'],
    ['The Fed raised rates.', 'Rates were raised by the Federal Reserve.'],
    ['Sen. Roe, D-N.M., spoke.', 'It was Roe, a Democrat from New Mexico.'],
    ['Storms hit Tenn. and L.A. today.', 'Storms hit Los Angeles and Tennessee.'],
    ['It has iron.', '1. Has iron (Passage 1) 2. Provides iron too.'],
  ])('"%s" leaves nothing to report in "%s"', (source, text) => {
    expect(problems(source, text)).toEqual([]);
  });

  test('a word that is changed inside a long name is found, but another title is not', () => {
    const source = 'We met Coach Ana Ruiz at Cedar Ridge Bank.';
    expect(problems(source, 'It was at Cedar Point Bank.')).toEqual([
      'warning unsupported-name: Cedar Point Bank → Cedar Ridge Bank',
    ]);
    expect(problems(source, 'They saw Trainer Ana Ruiz.')).toEqual([]);
  });
});

describe('wording', () => {
  test.each([
    ['We sold the mill to Granite.', 'Granite bought the mill.', 'The firm bought the mill.'],
    [
      'Ellen lost the final to Valmora.',
      'Valmora won the final against Ellen.',
      'Ellen won the final.',
    ],
    [
      'Women face a higher risk than men.',
      'Men face a lower risk than women.',
      'Women face a lower risk than men.',
    ],
    [
      'Charge-offs declined again this year.',
      'Charge-offs improved again this year.',
      'Charge-offs increased again this year.',
    ],
    [
      'He refused to sign the deal. He paid the fine.',
      'He did not sign the deal.',
      'He has not paid the fine.',
    ],
    [
      'The plant will not open until spring. It will not hire staff.',
      'The plant will open in spring.',
      'It will hire staff.',
    ],
    [
      'The cause of the fire is not yet known. It burned a large barn.',
      'The cause of the fire is unknown.',
      'It burned a small barn.',
    ],
    [
      'The bakers are following up on a loaf. Loaf prices were up.',
      'The bakers have a fall loaf.',
      'Loaf prices were down.',
    ],
  ])('"%s" agrees with "%s" but not "%s"', (source, right, wrong) => {
    expect(problems(source, right)).toEqual([]);
    expect(problems(source, wrong)).toHaveLength(1);
  });

  test('each statement of a sentence is matched with its own passage', () => {
    const source =
      'Demand for cheese increased. The old depot needs a roof and doors. Staff want parking spaces.';
    const text =
      'The old depot needs a roof and doors, while cheese demand fell, and staff want parking spaces.';
    expect(problems(source, text)).toEqual(['warning opposite-word: fell']);
  });
});

describe('kinds of record', () => {
  const orders = JSON.stringify({
    auditor: 'Lindqvist',
    orders: [
      ['Ruiz', 'Oslo', 'Refund'],
      ['Okafor', 'Oslo', 'Refund'],
      ['Tanaka', 'Oslo', 'Refund'],
      ['Byrne', 'Quito', 'Refund'],
      ['Dunn', 'Quito', 'Exchange'],
    ].map(([customer, depot, type]) => ({ customer, depot, type })),
  });

  test.each([
    'There were four refunds.',
    'Oslo made 3 refunds.',
    'There were two refunds before lunch.',
    'There were refunds to Ruiz, Byrne and Okafor.',
    'There were no refunds to Dunn.',
    'The refunds were checked by Lindqvist.',
  ])('%s', (text) => {
    expect(problems(orders, text)).toEqual([]);
  });

  test.each([
    ['There were five refunds.', 'warning wrong-count: five'],
    ['There were 57 refunds.', 'error unsupported-number: 57'],
    ['There were two refunds.', 'warning wrong-count: two'],
    ['There were refunds to Ruiz and A. Dunn.', 'warning misplaced-name: Dunn'],
  ])('%s', (text, problem) => {
    expect(problems(orders, text)).toEqual([problem]);
  });

  test('a total that the source states outranks a count of its list', () => {
    const page = JSON.stringify({ totalRefunds: 57, ...JSON.parse(orders) });
    expect(problems(page, 'There were 57 refunds.')).toEqual([]);
  });
});
