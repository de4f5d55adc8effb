name: structured-extractor
description: Turns invoices and receipts into records that fit a schema
version: 1.0.0
tags: [data, custom-tools]
