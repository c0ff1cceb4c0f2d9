site_name: rcxpy
site_dir: build/site
strict: true
use_directory_urls: false
hooks: [tools/manual/site_hooks.py]
theme:
  name: readthedocs
  highlightjs: false # It would be loaded from the internet.
extra_css: [site.css]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - README.md
  - Guides: [first-robot.md, first-flash.md, first-afternoon.md, card.md, first-game.md]
  - Programming:
      [language.md, api.md, targets.md, simulator.md, worlds.md, debugging.md, behaviours.md, state-machines.md, kodu.md]
  - Building: [building.md, flashing.md, roster.md]
  - Games: [game.md, page.md, memory-game.md, stockcar.md, xiangqi.md, game-api.md]
  - Look-up: [commands.md, figures.md, CHANGELOG.md, credits.md]
  - Inside: [architecture.md, optimiser.md, native.md, emulator.md, protocols.md, protocols-link.md]
