// `pi install` from outside the checkout, in each form that the manual gives. Needs `make dist`.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { PACKAGE, PI_VERSIONS, PiRig } from "../agents/drivers/pi.mjs";
import { exposes, githubToken, placeholdersIn } from "../agents/support/data.mjs";
import { ROOT } from "../agents/support/rig.mjs";

const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json")));
const TARBALL = path.join(ROOT, `dist/context-gateway-pi-${version}.tgz`);

const BUILD_PROGRAMS = ["npm", "cargo", "rustc", "rustup", "micromamba", "cc", "gcc", "as", "ld"];
const BUILD_VARIABLES =
  /^(npm_config_(registry|userconfig|cache|offline)$|CARGO_|RUSTUP_|CONTEXT_GATEWAY_BUILD_CACHE$|(https?|no)_proxy$|SSL_CERT_|NODE_EXTRA_CA_CERTS$)/i;

async function startRig(t, pi) {
  const rig = new PiRig(pi);
  t.after(() => rig.stop());
  await rig.start();
  return rig;
}

/** The home is the rig's, so npm and cargo are told where the caller keeps their settings and caches. */
const BUILD_ENV = {
  npm_config_userconfig: path.join(os.homedir(), ".npmrc"),
  npm_config_cache: path.join(os.homedir(), ".npm"),
  CARGO_HOME: path.join(os.homedir(), ".cargo"),
  RUSTUP_HOME: path.join(os.homedir(), ".rustup"),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => BUILD_VARIABLES.test(name))),
};

/** A build needs a compiler, a linker and what they call, so those are linked to the rig's PATH. */
function install(rig, source, env = {}) {
  // The build finds the toolchain in its own cache by itself, together with that toolchain's linker.
  const cache = process.env.CONTEXT_GATEWAY_BUILD_CACHE;
  const folders = process.env.PATH.split(path.delimiter);
  const outsideCache = folders.filter((folder) => !cache || !folder.startsWith(cache));
  for (const name of BUILD_PROGRAMS) {
    const program = (name === "npm" ? folders : outsideCache)
      .map((folder) => path.resolve(folder, name))
      .find(fs.existsSync);
    if (program && !fs.existsSync(path.join(rig.bin, name))) rig.link(name, program);
  }
  return rig.run(["install", source], { ...BUILD_ENV, ...env });
}

async function assertHidesSecret(rig) {
  const token = githubToken();
  await rig.run([...rig.args, "--print", `Why does ${token} fail?`]);
  const [{ raw }] = rig.mock.requests;
  assert.equal(placeholdersIn(raw).length, 1);
  assert.ok(!exposes(raw, token));
}

for (const pi of PI_VERSIONS) {
  test(`Pi ${pi.version}: a copy of the folder installs and hides a secret`, async (t) => {
    const rig = await startRig(t, pi);
    const folder = path.join(rig.root, "a folder with spaces");
    fs.cpSync(PACKAGE, folder, { recursive: true });
    await install(rig, folder);
    await assertHidesSecret(rig);
  });

  test(`Pi ${pi.version}: the tarball installs with nothing to fetch, and hides a secret`, async (t) => {
    const rig = await startRig(t, pi);
    const tarball = path.join(rig.root, path.basename(TARBALL));
    fs.copyFileSync(TARBALL, tarball);
    await install(rig, `npm:context-gateway-pi@file:${tarball}`, { npm_config_offline: "true" });
    await assertHidesSecret(rig);
  });
}

describe("a git URL of the last commit", () => {
  const [pi] = PI_VERSIONS;
  const served = fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-"));
  const repository = path.join(served, "owner/context-gateway.git");
  // `git daemon --inetd` serves one connection, which leaves the choice of a free port to this server.
  const server = net.createServer({ pauseOnConnect: true }, (socket) => {
    const daemon = spawn("git", ["daemon", "--inetd", "--export-all", `--base-path=${served}`], {
      stdio: [socket, socket, "ignore"],
    });
    daemon.on("close", () => socket.destroy());
  });
  let url;

  before(async () => {
    execFileSync("git", ["clone", "--quiet", "--bare", ROOT, repository]);
    await once(server.listen(0, "127.0.0.1"), "listening");
    url = `git:git://127.0.0.1:${server.address().port}/owner/context-gateway.git`;
  });
  after(() => {
    server.close();
    fs.rmSync(served, { recursive: true });
  });

  test("builds, installs and hides a secret", async (t) => {
    const rig = await startRig(t, pi);
    await install(rig, url);
    await assertHidesSecret(rig);
  });

  test("fails without Rust, says what to install, and is not recorded as installed", async (t) => {
    const rig = await startRig(t, pi);
    const bin = rig.folder("without-rust");
    for (const name of ["node", "npm", "git", "sh", "dirname", "mkdir", "cat", "cut", "sort", "head"]) {
      fs.symlinkSync(
        execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(),
        path.join(bin, name),
      );
    }
    const installing = install(rig, url, { PATH: bin, CONTEXT_GATEWAY_BUILD_CACHE: path.join(rig.root, "cache") });
    await assert.rejects(installing, ({ stdout, stderr }) => /Install:[\s\S]*Rust/.test(stdout + stderr));
    assert.doesNotMatch(fs.readFileSync(path.join(rig.agent, "settings.json"), "utf8"), /context-gateway\.git/);
  });

  test("with npm's scripts off, Pi refuses to start and says how to build", async (t) => {
    const rig = await startRig(t, pi);
    await install(rig, url, { npm_config_ignore_scripts: "true" });
    await assert.rejects(rig.run([...rig.args, "--print", "Hello."]), /installed but not built/);
    assert.equal(rig.mock.requests.length, 0);
  });
});
