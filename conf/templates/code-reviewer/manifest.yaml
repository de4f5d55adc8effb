name: code-reviewer
description: Finds the defects in a change, and asks before it runs anything
version: 1.0.0
tags: [code, review]
