import type { Diagnostic } from './compiler';

const families: Record<string, readonly number[]> = {
  'type-mismatch': [
    2322, 2345, 2352, 2353, 2367, 2375, 2379, 2412, 2559, 2561, 2678, 2719, 2820, 1360,
  ],
  'wrong-arguments': [2554, 2555, 2556, 2575, 2769],
  'wrong-type-arguments': [2314, 2315, 2344, 2558, 2707],
  'missing-property': [2339, 2551, 2550, 2576, 2739, 2740, 2741, 2493],
  'unknown-name': [
    2304, 2503, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2662, 2663, 2693, 2749, 18004,
  ],
  'missing-module': [2306, 2307, 2688, 2732, 2792, 2834, 2835, 2882, 6053, 6305, 6307, 7016],
  'missing-export': [1192, 2305, 2459, 2460, 2613, 2614, 2694, 2724],
  'module-format': [
    1202, 1203, 1205, 1259, 1286, 1287, 1295, 1343, 1361, 1371, 1378, 1470, 1479, 1484, 1485, 5097,
  ],
  'possibly-undefined': [2531, 2532, 2533, 2721, 2722, 2723, 18047, 18048, 18049],
  'unknown-type': [2571, 18046],
  'implicit-any': [2683, 7005, 7006, 7008, 7010, 7015, 7017, 7019, 7022, 7023, 7031, 7034, 7053],
  'missing-return': [2355, 2366, 7030],
  'not-callable': [2348, 2349, 2351],
  'wrong-operand': [2356, 2358, 2362, 2363, 2365, 2461, 2488, 2538, 2698],
  'read-only': [2540, 2542, 2588, 4104],
  'not-accessible': [2341, 2445, 2673, 2674, 18013],
  'not-initialized': [2448, 2449, 2454, 2564, 2729],
  'duplicate-name': [1117, 2300, 2323, 2393, 2440, 2451],
  'wrong-inheritance': [2415, 2416, 2420, 2430, 2511, 2515, 2654, 4113, 4114],
  'async-misuse': [1064, 1103, 1308, 1375, 2801],
  'unused-code': [2578, 6133, 6138, 6192, 6196, 6198, 7027, 7028],
};

const familyOfCode = new Map(
  Object.entries(families).flatMap(([family, codes]) => codes.map((code) => [code, family])),
);

export function categoryOf({ code, place }: Diagnostic, stoppedEarly: boolean): string {
  const isConfigFile = !place || /(?:^|\/)[jt]sconfig[^/]{0,100}\.json$/.test(place.file);
  // 5000 to 5999 are about options, whatever the file that holds them is called.
  const isOption = code >= 5000 && code < 6000 && place?.file.endsWith('.json');
  if (isConfigFile || isOption) return 'compiler-config';
  const family = familyOfCode.get(code);
  if (family) return family;
  // Below 2000 are the grammar's errors, some of which only the checker finds.
  return code < 2000 || (stoppedEarly && !place.file.endsWith('.json')) ? 'syntax' : 'type-error';
}
