// A mod that is loaded twice, on either side of the one being measured. The first copy stamps each request with the
// time, and the second logs how long it took to get there, beside one JSON.stringify of its payload.
const STAMP = "x-probe-started";

export function register(on) {
  on("http.fetch", ($, e, next) => {
    const { [STAMP]: started, ...headers } = e.init.headers;
    const now = performance.now();
    if (!started) return next({ ...e, init: { ...e.init, headers: { ...headers, [STAMP]: String(now) } } });
    const payload = JSON.parse(e.init.body);
    const begun = performance.now();
    JSON.stringify(payload);
    $.ui.log(JSON.stringify({ hook: now - Number(started), stringify: performance.now() - begun }));
    return next(e);
  });
}
