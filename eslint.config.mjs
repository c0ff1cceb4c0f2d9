import js from "@eslint/js";
import { globalIgnores } from "eslint/config";
import globals from "globals";

export default [
  globalIgnores([".venv/", ".tools/", "build/", "dist/"]),
  // The scripts of release 1 are not linted. Any other is.
  globalIgnores([
    "host/rcxhost/games/xiangqi/page/static/{figures,floor,main}.js",
    "host/rcxhost/games/hammer/page/static/{card,display,pad,players,sounds,words}.js",
    "host/rcxhost/web/static/game/{input,parts,touch}.js",
    "host/rcxhost/web/static/game/operator{,-robots,-settings}.js",
    "host/rcxhost/web/static/shared/{connection,dom,sound}.js",
    "host/rcxhost/web/static/shared/arena/{floor,motion,paint,robots,view}.js",
    "host/rcxhost/web/static/watch/watch.js",
  ]),
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
