import { describe, expect, test } from 'vitest';
import { combineResults } from '../../../src/trace/findings';
import { check, problems } from './support';

function expectSupported(source: string, text: string) {
  expect(problems(source, text)).toEqual([]);
  expect(check(source, text).facts).not.toEqual([]);
}

describe('financial wording', () => {
  test.each([
    ['Revenue was 1.2 billion dollars.', 'Revenue was $1.2B.'],
    ['In the third quarter, sales were $5 million.', 'q3 sales $5 mln.'],
    ["For fiscal '21 we expect growth.", 'sees fy 2021 growth.'],
    ['For fiscal 21 we expect growth.', 'sees fiscal 2021 growth.'],
    ['we expect usd 30 million in 2h21 .', 'It expects $30M in the second half of 2021.'],
    ['In the first half of the year we grew. This is 2021.', 'It grew in H1 2021.'],
    ['Margin rose 150 basis points.', 'Margin was up 1.5 percentage points YoY.'],
    ['Rates rose a quarter point.', 'Rates rose 25 basis points.'],
    ['Rates rose by half a percentage point.', 'Rates rose 50bps.'],
    ['EPS was $0.45.', 'It earned 45c a share.'],
    ['The dividend is £0.125.', 'The dividend is 12.5p.'],
    ['Net income was $(0.12) per share.', 'loss per share $0.12.'],
    ['We expect $950 million to $1.05 billion.', 'sees $0.95-1.05bn.'],
    ['We expect $500 million, plus or minus $20 million.', 'sees $480 million to $520 million.'],
    ['We expect EPS of $4.10 to $4.30.', 'The midpoint of EPS guidance is $4.20.'],
  ])('"%s" supports "%s"', expectSupported);

  test.each([
    ['revenue was up 5 % .', 'Revenue fell 5%.', 'error changed-direction'],
    ['Sales were 12% above last year.', 'Sales were down 12%.', 'error changed-direction'],
    ['We reported EPS of $0.45.', 'loss per share $0.45.', 'error changed-direction'],
    ['Net income was $(0.12) per share.', 'It made a profit of $0.12.', 'error changed-direction'],
    ['Margin rose 150 basis points.', 'Margin rose 150%.', 'error changed-unit'],
    ['We expect growth of 3% to 5%.', 'sees growth of 2-5 pct.', 'error unsupported-number'],
    ['For fiscal 21 we expect growth.', 'sees fy 2022 growth.', 'error unsupported-date'],
    ['The quarterly dividend is $0.25.', 'The annual dividend is $0.25.', 'warning opposite-word'],
    [
      'The firm will not pay a dividend this year.',
      'The firm will pay a dividend this year.',
      'warning dropped-negation',
    ],
  ])('"%s" does not support "%s"', (source, text, problem) => {
    expect(problems(source, text).map((each) => each.split(':')[0])).toEqual([problem]);
  });
});

describe('spellings', () => {
  test.each([
    ['$ 1 . 2 billion', '$1.2 billion'],
    ['80 , 000 crates', '80,000 crates'],
    ['80,000 crates', '80 , 000 crates'],
    ['235, 500 crates', '235,500 crates'],
    ['3 dollars and 50 cents', '$3.50'],
    ['3 million and a half', '3.5 million'],
    ['two million and three quarters', '2.75 million'],
    ['some quarter million dollars', '$250,000'],
    ['75 USD million', '$75 million'],
    ['$10 tln', '$10 trillion'],
    ['the two hundredth', 'the 200th'],
    ['350°F', '175°C'],
    ['2017 april', 'April 2017'],
    ['2015-3', 'March 2015'],
    ['on 22/04', 'on 22 April'],
  ])('"%s" supports "%s"', (given, claimed) => {
    expectSupported(`It was ${given}.`, `It was ${claimed}.`);
  });

  test('two numbers that could be one split number each still count', () => {
    expectSupported('Of the 235, 500 kg went abroad.', '500 kg went abroad.');
  });

  test('a conversion may be rough but not wrong', () => {
    expect(problems('Bake at 350°F.', 'Bake at 190°C.')).toHaveLength(1);
  });

  test('a year follows from another and a shift', () => {
    const source = 'Her term was to end in 2018. She extended the term by one year.';
    expect(check(source, 'Her term ends in 2019.').facts[0]?.derivation).toBe(
      '2018 + one year = 2019',
    );
    expect(problems(source, 'Her term ends in 2017.')).toHaveLength(1);
  });
});

describe('figures that are implied', () => {
  test.each([
    ['Cook for an hour and a half.', 'Cook for 90 minutes.', 'Cook for 80 minutes.'],
    ['He served a decade in jail.', 'He served 10 years in jail.', 'He served 12 years in jail.'],
    ['She was away for a fortnight.', 'She was away for 2 weeks.', 'She was away for 3 weeks.'],
    ['Both men denied it.', 'The 2 men denied it.', 'The 4 men denied it.'],
    ['Sales doubled.', 'Sales rose 100%.', 'Sales rose 200%.'],
    ['It runs release 4.4.2.', 'It runs release 4.4.', 'It runs release 4.2.'],
    ['Its bands are 1,3,5,800,2100.', 'It has the 800 band.', 'It has the 900 band.'],
    ['{"stars": 4.0}', 'It is rated 4/5.', 'It is rated 3/5.'],
    ['In all 150 people died.', 'The pilot and 149 others died.', 'The pilot and 148 others died.'],
    ['It began in Sept. that year.', 'It began in September.', 'It began in October.'],
    ['It closed after 9/11.', 'It closed after September 11.', 'It closed after September 12.'],
    ["It won with 2005's best.", 'It won in 2005.', 'It won in 2006.'],
  ])('"%s" supports "%s" but not "%s"', (source, right, wrong) => {
    expectSupported(source, right);
    expect(problems(source, wrong)).toHaveLength(1);
  });
});

describe('columns of data', () => {
  const data = JSON.stringify([25.9, 27.2, 26.4, 29.6].map((depth) => ({ depth })));

  test('a range may be rounded outwards', () => {
    expectSupported(data, 'Depths range from 25 to 30.');
  });

  test('a figure that is not the extreme it is said to be is a warning', () => {
    expect(problems(data, 'The highest depth was 27.2.')).toEqual(['warning wrong-extreme: 27.2']);
    expectSupported(data, 'The highest depth was 29.6.');
    expectSupported(data, 'The highest depth at night was 27.2.');
  });

  test('an empty field is held only against what is said to be on offer', () => {
    expect(problems('{"music": null}', 'It offers music.')).toHaveLength(1);
    expect(problems('{"music": null}', 'Guests praised the music.')).toEqual([]);
  });
});

describe('what is no fault', () => {
  test.each([
    ['The Lib Dems spent most.', 'It was the Liberal Democrats who spent most.'],
    ['Try https://www.northmoordairy.example/shop.', 'Try the Northmoor Dairy shop.'],
    ['{"GoodForGroups": true}', 'It is good for Groups.'],
    ['It asked the CDC.', 'It asked the Centers for Disease Control and Prevention.'],
    ['It asked Mike Roe.', 'It asked Michael Roe.'],
    ['{"intimate": false}', 'We came in time.'],
    ['{"Monday": "9:0-17:0", "Friday": "9:0-18:0"}', 'It opens 9am to 5pm on weekdays.'],
    ['They met in Tromso.', 'They met in Tromso, Norway.'],
    [
      'She has led the side at the Grey Herons since 2014. We saw Valmora fall.',
      'She has led the side at Valmora since 2014.',
    ],
    [
      '"We will stay open," she said. "Nobody will be let go."',
      'She said, "We will stay open. Nobody will be let go."',
    ],
    ['Garden shrubs that need shade.', 'Those are not the only shrubs that need shade.'],
  ])('"%s" and "%s"', (source, text) => {
    expect(problems(source, text)).toEqual([]);
  });

  test('a town given to another country than the sources give is one', () => {
    expect(problems('They met in Quito, Ecuador.', 'They met in Quito, Peru.')).toHaveLength(1);
  });

  test('an ordinary word that opens a sentence is no name', () => {
    const { facts } = check('Repairs began at Quillmere.', 'Repairs began. Quillmere is open.');
    expect(facts.map(({ text }) => text)).toEqual(['Quillmere']);
  });
});

describe('an anchor with nothing to check', () => {
  test('is left out', () => {
    const { results } = check('It cost $5.', 'It cost $5.');
    expect(results.filter(({ status }) => status !== 'left-out')).toMatchObject([
      { anchor: 'numbers', status: 'pass' },
    ]);
  });

  test('does not keep a text without facts from passing', () => {
    const { results } = check('It cost $5.', 'It was cheap.');
    expect(combineResults(results)).toBe('pass');
    expect(results[0]?.summary).toContain('Checked 0 facts');
  });
});
