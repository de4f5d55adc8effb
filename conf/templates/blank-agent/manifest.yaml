name: blank-agent
description: The sandbox tools and a short prompt, to make your own
version: 1.0.0
tags: [starter]
