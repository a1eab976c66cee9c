import { indexBy } from '../text/collections';

/** Names of one place, party or person that share too few letters to be matched by spelling. */
const table = `
  us usa america american united states|uk britain british england english united kingdom
  eu europe european union|un united nations|france french|netherlands dutch holland|spain spanish
  wales welsh|ireland irish|scotland scottish|denmark danish|sweden swedish|switzerland swiss
  poland polish|greece greek|turkey turkish|china chinese|italy italian|finland finnish
  norway norwegian|thailand thai|philippines filipino|iraq iraqi|iran iranian|cuba cuban
  saudi arabia|germany german|peru peruvian|tory tories conservative conservatives
  al alabama|ak alaska|az arizona|ar arkansas|ca california|co colorado|ct connecticut|de delaware
  fl florida|ga georgia|hi hawaii|id idaho|il illinois|indiana|ia iowa|ks kansas|ky kentucky
  la louisiana|maine|md maryland|ma massachusetts|mi michigan|mn minnesota|ms mississippi
  mo missouri|mt montana|ne nebraska|nv nevada|oh ohio|ok oklahoma|oregon|pa pennsylvania
  tn tennessee|tx texas|ut utah|vt vermont|va virginia|wa washington|wi wisconsin|wy wyoming
  bill william|bob rob robert|mike michael|jim james|joe joseph|tom thomas|tony anthony
  dave david|dan daniel|ben benjamin|sam samuel|ed edward|nick nicholas|matt matthew|tim timothy
  andy andrew|rick dick richard|liz elizabeth|kate katherine catherine|alex alexander|li lithium`;

const groups = indexBy(
  table.split(/[|\n]/).map((group) => group.trim().split(' ')),
  (names) => names,
);

export function aliasesOf(name: string): string[] {
  return groups.get(name)?.flat() ?? [];
}
