# Both questions, cut down until a small model on one processor core can finish them.
title: A small model on news digests
cases: digests.jsonl

critics:
  framings: [second-turn, fresh-call, quote]

retries:
  strategies: [explanation, findings]
  maxAttempts: 1
  planted: true

faults:
  kinds: [date, number, name]
  perCase: 1

concurrency: 1
