# Six small functions to write, scored by their tests. Which retry earns its tokens?
title: Small JavaScript tasks

cases:
  - file: src/slug.js
    task: >-
      Turn a title into a slug for an address: lower case, accents removed, and each run of other
      characters one hyphen, with none at either end.
  - file: src/ranges.js
    task: >-
      Merge [start, end] ranges that overlap or touch, and return them in order of their start.
  - file: src/duration.js
    task: >-
      Read a duration such as 1h30m or 45s as a number of seconds. The units are h, m and s, in that
      order, and each is optional. Return null for anything else, an empty text included.
  - file: src/ordinal.js
    task: >-
      Write a positive whole number as an English ordinal, such as 1st or 22nd.
  - file: src/shares.js
    task: >-
      Split a whole number of cents among some people as evenly as possible. Return each share, the
      larger ones first. They must add up to the total.
  - file: src/wrap.js
    task: >-
      Break a text at its spaces into lines of at most the given width, and return the lines. A
      longer word gets a line of its own, and an empty text has no lines.

critics:
  framings: [second-turn, fresh-call]
  drafts: [own]

retries:
  strategies: [explanation, findings, reflexion]
  maxAttempts: 3

samples: 3
