import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freePorts } from "../../support/ports.js";
import { PASSWORD, USER } from "./account.js";
import { beside, hostApp } from "./host.js";

const SETTINGS = `<?php
$conf['title'] = 'Harbour Office';
$conf['savedir'] = './data';
$conf['license'] = '';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['useheading'] = 'navigation';
$conf['disableactions'] = 'register';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
`;

/** Only root may read the first three. The last two call dokuwiki.org. */
const LEFT_OUT = ["acl.auth.php", "users.auth.php", "testing", "extension", "popularity"];
const DATA = "attic cache index locks log media media_attic media_meta meta pages tmp".split(" ");

/** DokuWiki, as an office's handbook with 15 users. */
export const startDokuWiki = () =>
  hostApp("dokuwiki", async ({ folder, run, servePhp }) => {
    const [port] = await freePorts(1);
    const url = `http://127.0.0.1:${port}/`;
    const site = join(folder, "site");

    async function copy(from, to) {
      // Without Debian's preload, DokuWiki keeps its settings and data beside its own files.
      const exclusions = [...LEFT_OUT, "preload.php"].map((name) => `--exclude=${name}`);
      await run("tar", ["-c", "--dereference", "-f", "copy.tar", ...exclusions, "-C", from, "."]);
      await run("mkdir", [to]);
      await run("tar", ["-x", "-f", "copy.tar", "-C", to]);
    }
    await copy("/usr/share/dokuwiki", site);
    await copy("/etc/dokuwiki", join(site, "conf"));
    await run("mkdir", ["-p", ...DATA.map((name) => join(site, "data", name))]);
    await writeFile(join(site, "conf/local.php"), SETTINGS);
    // A new user's password is sent by mail, which must seem to work and go nowhere.
    await writeFile(join(folder, "mail.ini"), 'sendmail_path = "cat > /dev/null"\n');
    const env = { PHP_INI_SCAN_DIR: `:${folder}` };

    await run("php", [beside("dokuwiki/seed.php"), site, USER, PASSWORD], env);
    await run("php", [join(site, "bin/indexer.php"), "--quiet"], env);
    await servePhp(port, site, env);

    return {
      url,
      signIn: (browser) => browser.signIn(`${url}doku.php?do=login`, "u", "p"),
      site,
    };
  });
