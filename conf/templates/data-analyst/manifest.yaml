name: data-analyst
description: Answers questions about data with scripts that can be run again
version: 1.0.0
tags: [data]
