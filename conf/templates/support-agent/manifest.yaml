name: support-agent
description: Answers customers from your help articles, and hands over when it cannot
version: 1.0.0
tags: [support, custom-tools]
