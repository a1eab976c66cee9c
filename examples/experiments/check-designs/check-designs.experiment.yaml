# Which way of asking a model to check a digest finds the most slips, at the fewest false alarms?
# The press releases are fiction. A model wrote them, and their digests and labels.
title: Check designs for news digests
cases: digests.jsonl
task: Sum up the source in two sentences for a newsletter.

critics:
  # The anchors, which use no model, are scored beside these on the planted faults.
  framings: [second-turn, fresh-call, someone-else, quote]
  drafts: [given, planted, own]

faults:
  perCase: 5
