resources: [shop, blog]
