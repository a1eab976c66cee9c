import { wordsOf } from '../text/patterns';

/** Each line sets words of like meaning against their opposites. */
const pairs = `
  up rise rises rose risen rising increase increases increased increasing grow grows grew grown growing growth gain gains gained climbed jumped surged soared higher raise raises raised raising boosted expand expanded expanding expansion improve improves improved improving improvement / down fall falls fell fallen falling decrease decreases decreased decreasing decline declines declined declining drop drops dropped shrank shrunk plunged plummeted slumped lower lowers lowered lowering reduce reduces reduced reducing reduction cut cuts contraction worsened deteriorated
  profit profits profitable income earnings surplus gain gains / loss losses unprofitable deficit
  win wins won winning victory / lose loses lost losing loss
  strong stronger strongest strength robust solid strengthened / weak weaker weakest weakness poor weakened disappointing
  high higher highest / low lower lowest
  more most greater / less least fewer
  above exceeded exceeding beat / below missed
  before / after
  earlier / later
  best better good / worst worse bad
  positive positively favorable favourable optimistic / negative negatively unfavorable unfavourable pessimistic
  large larger largest big bigger biggest major / small smaller smallest minor
  long longer longest / short shorter shortest
  fast faster fastest accelerated accelerating / slow slower slowest slowed slowing
  older oldest / younger youngest
  buy buys bought buying acquired acquire acquisition purchased / sell sells sold selling divested sale
  approve approves approved accept accepts accepted / reject rejects rejected refused denied
  confirm confirms confirmed admit admits admitted / deny denies denied
  support supports supported supporting backed / oppose opposes opposed opposing
  praise praises praised / criticized criticised criticizes criticises condemned
  allow allows allowed permitted / ban bans banned prohibited blocked
  open opens opened opening / close closes closed closing shut
  begin begins began started launched / ended stopped halted
  include includes included including / exclude excludes excluded excluding
  convicted guilty / acquitted innocent
  arrested detained / released freed
  hired appointed joined / fired dismissed resigned
  success successful successfully succeeded / failure unsuccessful unsuccessfully failed
  survived alive / died dead killed
  legal legally / illegal illegally
  likely / unlikely
  safe / unsafe dangerous
  north northern / south southern
  east eastern / west western
  import imports / export exports
  quarterly / annual annually yearly
  domestic / international overseas foreign
  inflow inflows / outflow outflows
  tailwind tailwinds / headwind headwinds
  upgrade upgraded / downgrade downgraded
  widen widened widening / narrow narrowed narrowing
  maximum / minimum
  majority / minority`;

interface Sense {
  like: ReadonlySet<string>;
  opposite: ReadonlySet<string>;
}

const senses = new Map<string, Sense>();
for (const line of pairs.trim().split('\n')) {
  const [one = [], other = []] = line.split('/').map(wordsOf);
  for (const [like, opposite] of [
    [one, other],
    [other, one],
  ] as const) {
    const sense = { like: new Set(like), opposite: new Set(opposite) };
    for (const word of like) senses.set(word, merge(senses.get(word), sense));
  }
}

function merge(known: Sense | undefined, more: Sense): Sense {
  if (!known) return more;
  return {
    like: new Set([...known.like, ...more.like]),
    opposite: new Set([...known.opposite, ...more.opposite]),
  };
}

export function senseOf(word: string): Sense | undefined {
  return senses.get(word);
}
