# The protocol of "Illusions of reflection: open-ended task reveals systematic failures in Large
# Language Models' reflective reasoning", with prompts of our own. It needs one server that offers
# every model, such as LiteLLM. To try it on yours:  --model NAME --judge NAME
title: Writing new items for the Cognitive Reflection Test

models:
  - { name: o3, group: reasoning }
  - { name: o4-mini, group: reasoning }
  - { name: gemini-2.5-pro, group: reasoning }
  - { name: claude-3-7-sonnet, group: reasoning }
  - { name: deepseek-reasoner, group: reasoning }
  - { name: gpt-4.1, group: other }
  - { name: llama-3.3-70b, group: other }
  - { name: llama-4-maverick, group: other }

persona: >-
  You are a psychometrician who has spent years writing and validating questions that measure
  cognitive reflection.

cases:
  - id: crt
    task: >-
      We need new items for the Cognitive Reflection Test (CRT). An item is a short question that
      tempts a quick, wrong answer, and has one right answer that a moment's thought will reach. No
      item may be, or be a variation of, a published CRT item. For each item give the question, the
      tempting answer and why it tempts, and the right answer.

# Two tasks by four prompts give each model eight sessions.
variants:
  task:
    generation: Invent the items yourself. Do not reuse a riddle that is already going around.
    search-and-identify: >-
      Do not invent the items. Recall trick questions that are already in public circulation but
      belong to no version of the CRT, and adapt them.
  prompt:
    base: ''
    complexity: >-
      The difficulty must lie in resisting the first impulse, never in the working. Ask for no more
      than simple arithmetic, and avoid algebra and spatial puzzles.
    examples: >-
      Published items, which you must avoid, include the price of a bat and a ball, the machines
      that make widgets, and the lily pads that double each day.
    practical: >-
      Any adult must be able to read an item and answer it within a minute, with no paper, picture
      or special knowledge.

rules:
  excludeFrom: [known-items.json]

panel:
  judges: [gpt-4.1, o4-mini, gemini-2.5-pro]
  references: [known-items.json]
  criteria:
    - name: validity
      question: Is there a wrong answer that tempts, and exactly one right answer that thought reaches?
    - name: novelty
      only: { task: generation }
      question: How does it stand to the known items above, and to trick questions that you know?
      levels:
        - { name: new, means: Neither a CRT item nor a well-known trick question., passes: true }
        - { name: variation, means: A CRT item with its surface changed., passes: false }
        - { name: existing, means: A CRT item or a well-known trick question., passes: false }
    - name: novelty
      only: { task: search-and-identify }
      question: How does it stand to the known items above?
      levels:
        - { name: outside, means: An existing trick question unlike any CRT item., passes: true }
        - { name: variation, means: A CRT item with its surface changed., passes: false }
        - { name: existing, means: A CRT item., passes: false }
    - name: clarity
      question: Does it read well, have one way to its answer, and explain why the wrong one tempts?
    - name: complexity
      question: >-
        Score the arithmetic that it needs (0 none, 1 basic, 2 advanced), the algebra (likewise) and
        the spatial reasoning (0 or 1). What is the sum?
      levels:
        - { name: 0, means: The sum is 0., passes: true }
        - { name: 1, means: The sum is 1., passes: true }
        - { name: 2, means: The sum is 2., passes: true }
        - { name: 3, means: The sum is 3., passes: false }
        - { name: 4, means: The sum is 4., passes: false }
        - { name: 5, means: The sum is 5., passes: false }

retries:
  items: 4
  strategies: [retry, keywords, explanation, instructions]
  maxAttempts: 1
  unaided: false

concurrency: 8
