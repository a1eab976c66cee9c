import { indexBy } from '../text/collections';

/** Names of one place, party or person that share too few letters to be matched by spelling. */
const table = `
  us usa america american united states|uk britain british england english united kingdom
  eu europe european union|un united nations|france french|netherlands dutch holland|spain spanish
  wales welsh|ireland irish|scotland scottish|denmark danish|sweden swedish|switzerland swiss
  poland polish|greece greek|turkey turkish|china chinese|italy italian|finland finnish
  norway norwegian|thailand thai|philippines filipino|iraq iraqi|iran iranian|cuba cuban
  saudi arabia|germany german|peru peruvian|tory tories conservative conservatives
  gop republican republicans|fed federal|apac asia pacific|covid coronavirus pandemic
  al ala alabama|ak alaska|az ariz arizona|ar ark arkansas|ca california|co colo colorado
  ct conn connecticut|de del delaware|fl fla florida|ga georgia|hi hawaii|id idaho|il ill illinois
  ind indiana|ia iowa|ks kan kansas|ky kentucky|la louisiana|md maryland|ma mass massachusetts
  mi mich michigan|mn minn minnesota|ms miss mississippi|mo missouri|mt mont montana
  ne neb nebraska|nv nev nevada|oh ohio|ok okla oklahoma|ore oregon|pa pennsylvania
  tn tenn tennessee|tx texas|ut utah|vt vermont|va virginia|wa wash washington|wi wis wisconsin
  wy wyo wyoming
  bill william|bob rob robert|mike michael|jim james|joe joseph|tom thomas|tony anthony
  dave david|dan daniel|ben benjamin|sam samuel|ed edward|nick nicholas|matt matthew|tim timothy
  andy andrew|rick dick richard|liz elizabeth|kate katherine catherine|alex alexander`;

const groups = indexBy(
  table.split(/[|\n]/).map((group) => group.trim().split(' ')),
  (names) => names,
);

export function aliasesOf(name: string): string[] {
  return groups.get(name)?.flat() ?? [];
}
