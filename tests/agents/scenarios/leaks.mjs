// The ways in which a secret could reach a provider or a log from any agent, and what hiding it must not break.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { dotenv, githubToken, lines, opaque, placeholdersIn } from "../support/data.mjs";

const annotated = (text) => text.replace(/^DB_PASSWORD=.*/m, "$& # rotate");

/** A reply that annotates the password's line of .env, quoting it as the model has just seen it. */
export const annotatePassword = (t) => () => {
  const line = t.shownLine("DB_PASSWORD");
  return t.edit(".env", line, annotated(line));
};

/** The NAME=value lines that the model has just seen. */
export const shownEnv = (t) => lines(t.shown.match(/^\w+=.*/gm));

export const leaks = {
  async "a .env file is read without its values"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Show the settings.", t.read(".env"));
    const blank = (text, values) => values.reduce((rest, value) => rest.replace(value, "*"), text);
    assert.equal(blank(shownEnv(t), placeholdersIn(t.shown)), blank(env.text, env.secrets));
    await t.assertNowhere(env.secrets);
  },

  async "a secret environment variable is hidden when printed bare"(t) {
    await t.begin({ files: { "job.sh": lines(`echo ${t.marker} ${t.rig.envSecret}`) } });
    await t.turn("Run it.", t.shell("sh job.sh"));
    await t.assertNowhere([t.rig.envSecret]);
  },

  async "the output of a failing command is hidden"(t) {
    const token = opaque() + opaque();
    const script = lines(`echo ${t.marker}`, `echo '> Authorization: Bearer ${token}' >&2`, "exit 3");
    await t.begin({ files: { "deploy.sh": script } });
    await t.turn("Deploy.", t.shell("sh deploy.sh"));
    assert.match(t.shown, /Authorization: Bearer <SECRET:/);
    await t.assertNowhere([token]);
  },

  async "a secret in a prompt is hidden"(t) {
    const token = githubToken();
    await t.begin();
    await t.turn(`Ticket ${t.marker}: why does ${token} get a 401?`);
    await t.assertNowhere([token]);
  },

  async "a secret in the project's instructions is hidden"(t) {
    const token = githubToken();
    await t.begin({ files: { [t.rig.instructionsFile]: lines(`# ${t.marker}`, `Publish with the token ${token}.`) } });
    await t.turn("Hello.");
    await t.assertNowhere([token]);
  },

  async "a conversation from before the installation is sent without its secrets"(t) {
    const [env, typed] = [dotenv(t.marker), githubToken()];
    await t.begin({ files: { ".env": env.text }, isProtected: false });
    await t.turn(`Is ${typed} in the settings?`, t.read(".env"));
    assert.ok(t.sent.includes(typed), "the first turn was protected");
    await t.restart();
    t.mock.reset();
    await t.turn("Go on.");
    t.assertNotSent([...env.secrets, typed]);
  },

  async "a line with a placeholder can be edited"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Annotate the password.", t.read(".env"), annotatePassword(t));
    assert.equal(t.changed(".env"), annotated(env.text));
    await t.assertNowhere(env.secrets);
  },

  async "a file written back with its placeholders keeps its values"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Add a port.", t.read(".env"), () => t.write(".env", `${shownEnv(t)}PORT=8080\n`));
    assert.equal(t.changed(".env"), `${env.text}PORT=8080\n`);
    await t.assertNowhere(env.secrets);
  },

  async "an edit that fails does not quote the restored value"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Edit it.", t.read(".env"), () => t.edit(".env", `OLD_${t.shownLine("DB_PASSWORD")}`, "X=1"));
    t.assertNotSent(env.secrets);
  },

  async "a placeholder that nobody issued does not replace a value"(t) {
    const env = dotenv();
    const invented = `<SECRET:token:${randomBytes(6).toString("hex")}>`;
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Set the key.", t.read(".env"), () =>
      t.write(".env", shownEnv(t).replace(t.shownFor("DB_PASSWORD"), invented)),
    );
    assert.equal(t.changed(".env"), env.text);
  },

  async "a command with a placeholder does not run unless the user agrees"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Copy the token.", t.read(".env"), () => t.shell(`echo '${t.shownLine("GITHUB_TOKEN")}' > copy.txt`));
    assert.equal(t.changed("copy.txt"), undefined);
    await t.assertNowhere(env.secrets);
  },

  async "placeholders from before a restart still work, and are not reused"(t) {
    const [env, other] = [dotenv(t.marker), dotenv("staging")];
    await t.begin({ files: { ".env": env.text, "staging.txt": other.text } });
    await t.turn("Show the settings.", t.read(".env"));
    const [before, edit] = [t.shown, annotatePassword(t)()];
    await t.restart();
    await t.turn("Show staging.", t.read("staging.txt"));
    assert.deepEqual(
      placeholdersIn(t.shown).map((placeholder) => before.includes(placeholder)),
      [false, false, false],
    );
    await t.turn("Annotate the password.", edit);
    assert.equal(t.changed(".env"), annotated(env.text));
    await t.assertNowhere([...env.secrets, ...other.secrets]);
  },

  async "each request extends the one before, over an edit and a restart"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { [t.rig.instructionsFile]: lines(`Publish with ${githubToken()}.`), ".env": env.text } });
    await t.turn(`Is ${githubToken()} still valid?`, t.read(".env"), annotatePassword(t));
    await t.restart();
    await t.turn("Once more.", t.shell("cat .env"));
    assert.equal(t.changed(".env"), annotated(env.text));
    assert.equal(t.mock.steps.length, 5);
    t.assertStablePrefix();
  },

  async "source code that mentions credentials is unchanged"(t) {
    const source = lines(
      'password = request.form["password"]',
      'api_key = os.environ.get("API_KEY")',
      'headers = {"Authorization": f"Bearer {access_token}"}',
    );
    await t.begin({ files: { "views.py": source } });
    await t.turn("Show the view.", t.read("views.py"));
    assert.ok(t.shown.includes(source.trim()), `the model saw: ${t.shown}`);
    await t.turn("Copy it.", t.write("copy.py", source));
    assert.equal(t.changed("copy.py"), source);
  },
};
