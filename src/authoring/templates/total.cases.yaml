# `skill-lint test` runs these cases of scripts/total. They stay out of the bundle.
- name: adds the numbers
  input: { numbers: [2, 3] }
  expect:
    contains: "5"

- name: needs a list
  input: { numbers: 5 }
  expect:
    invalidInput: true
