name: coding-agent
description: Writes and fixes code, and runs it before it reports
version: 1.0.0
tags: [code]
