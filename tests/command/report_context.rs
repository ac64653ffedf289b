//! The half of a report that says what fills the context, and what that costs.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::stored::*;
use crate::support::*;

fn report(files: &[(&str, String)]) -> Value {
    let desk = Desk::new();
    files.iter().for_each(|(name, text)| _ = desk.write(&format!("all/{name}"), text));
    desk.run("report all --json").ok().json()
}

fn totals(report: &Value) -> Value {
    json!(["input", "cacheWrite", "cacheRead", "output"].map(|key| &report["tokens"][key]))
}

fn codex_line(kind: &str, payload: Value) -> String {
    json_lines([json!({ "type": kind, "payload": payload })])
}

fn codex_call(command: &str, output: &str) -> String {
    let arguments = json!({ "cmd": command }).to_string();
    let call = json!({ "type": "function_call", "call_id": "c", "name": "exec_command", "arguments": arguments });
    let result = json!({ "type": "function_call_output", "call_id": "c", "output": output });
    codex_line("response_item", call) + &codex_line("response_item", result)
}

/// The usage of a request of 100 tokens in and 5 out, after which the thread has used `total`.
fn codex_count(total: u64) -> String {
    let last = json!({ "input_tokens": 100, "cached_input_tokens": 70, "output_tokens": 5 });
    let info = json!({ "last_token_usage": last, "total_token_usage": { "total_tokens": total } });
    codex_line("event_msg", json!({ "type": "token_count", "info": info }))
}

#[test]
fn each_agents_usage_is_read_and_a_request_that_is_recorded_again_counts_once() {
    let claude = |id, output| {
        let usage = json!({ "input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300, "output_tokens": output });
        let message = json!({ "id": id, "role": "assistant", "content": [], "usage": usage });
        json!({ "parentUuid": null, "type": "assistant", "requestId": id, "message": message })
    };
    let of_subagent = |id| json!({ "type": "progress", "data": { "message": claude(id, 4) } });
    let claude = json_lines([claude("a", 1), claude("a", 4), of_subagent("a"), of_subagent("b")]);
    let usage = json!({ "input": 1, "cacheWrite": 20, "cacheRead": 300, "output": 4 });
    let pi = session_text([json!({ "role": "assistant", "content": [], "usage": usage })]);
    let record = json!({ "usage": { "input_tokens": 100, "cached_input_tokens": 70, "cache_write_input_tokens": 20, "output_tokens": 5 } });
    let tokens = json!({ "input": 1, "output": 3, "reasoning": 1, "cache": { "write": 20, "read": 300 } });
    let mut export = opencode("x");
    export["messages"][1]["parts"][1] = json!({ "type": "step-finish", "id": "p", "tokens": tokens });
    let reply =
        json!({ "id": "m", "type": "gemini", "tokens": { "input": 301, "cached": 300, "output": 3, "thoughts": 1 } });

    for (name, text, expected) in [
        ("s.jsonl", claude, [2, 40, 600, 8]),
        ("s.jsonl", pi, [1, 20, 300, 4]),
        ("s.jsonl", codex("x") + &[105, 105, 210].map(codex_count).concat(), [60, 0, 140, 10]),
        ("s.jsonl", codex("x") + &codex_line("token_usage_record", record) + &codex_count(105), [10, 20, 70, 5]),
        ("s.json", export.to_string(), [1, 20, 300, 4]),
        ("s.jsonl", json_lines(gemini_cli("x").into_iter().chain([reply.clone(), reply])), [1, 0, 300, 4]),
    ] {
        assert_eq!(
            totals(&report(&[(name, text.clone()), (&format!("copy-{name}"), text.clone())])),
            json!(expected),
            "{text}"
        );
    }
}

#[test]
fn input_is_divided_among_the_fixed_prompt_the_content_long_context_and_cache_misses() {
    let used =
        |message, [write, read]: [u64; 2]| with(message, "usage", json!({ "cacheWrite": write, "cacheRead": read }));
    let reply = json!({ "role": "assistant", "content": [] });
    let session = session_text([
        user_message(&"word".repeat(1000)),
        used(reply.clone(), [10_000, 0]),
        result_message("c", "read", &"line".repeat(100_000)),
        used(reply.clone(), [100_000, 10_000]),
        used(reply, [101_000, 9000]),
    ]);
    let desk = Desk::new();
    desk.write("s.jsonl", session);

    let (tokens, out) = (&desk.run("report s.jsonl --json").json()["tokens"], desk.run("report s.jsonl").ok().out);

    let by_content = ["fixedPrompt", "prompts", "toolResults"].map(|kind| &tokens["estimated"]["byContent"][kind]);
    assert_eq!(json!(by_content), json!([27_000, 3000, 200_000]));
    assert_eq!(json!([tokens["longContext"], tokens["estimated"]["cacheMisses"]]), json!([20_000, 101_000]));
    assert!(out.contains("estimated: tool results 87%, fixed prompt 12%") && out.contains("about 48% of"), "{out}");
}

#[test]
fn a_codex_fork_counts_only_what_it_adds() {
    let turn = |id, total| {
        codex_line("event_msg", json!({ "type": "task_started", "turn_id": id }))
            + &codex_call("ls", "a")
            + &codex_count(total)
    };
    let parent = codex_line("session_meta", json!({ "id": "01a1" })) + &turn("01a2", 105);
    let fork =
        codex_line("session_meta", json!({ "id": "01a3", "forked_from_id": "01a1" })) + &parent + &turn("01a4", 210);

    let found = report(&[("parent.jsonl", parent), ("fork.jsonl", fork)]);

    assert_eq!(
        json!([found["toolCalls"], found["tokens"]["requests"], found["byRole"]["toolResult"]["modelVisible"]]),
        json!([2, 2, 2])
    );
}

#[test]
fn codex_reads_files_through_its_shell() {
    let commands =
        ["cat a", "cat a", "cd src && nl -ba a.rs | sed -n '1,80p'", "sed -i s/a/b/ a", "cat a > b", "make | tail"];
    let rollout =
        codex_line("session_meta", json!({ "id": ID })) + &commands.map(|command| codex_call(command, "a")).concat();

    let found = report(&[("s.jsonl", rollout)]);

    let calls = ["code-read", "shell"].map(|class| &found["byToolClass"][class]["calls"]);
    assert_eq!(json!([calls, found["repeatedReads"]["results"]]), json!([[3, 3], 1]));
}

#[test]
fn a_run_that_any_agent_has_cut_or_stopped_has_not_passed() {
    let passed = "test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out";
    let outcome = |notice: &str| {
        let rollout = codex_line("session_meta", json!({ "id": ID }))
            + &codex_call("cargo test | tail", &format!("{notice}\n{passed}\n"));
        let found = report(&[("s.jsonl", rollout)]);
        json!([found["telemetry"]["upstreamTruncatedResults"], found["testRuns"]["passed"]])
    };

    assert_eq!(outcome("the packet was truncated"), json!([0, 1]));
    for cut in [
        "... [12 lines truncated] ...",
        "a…40 tokens truncated…b",
        "Output too large (48.5KB).",
        "...output truncated...",
    ] {
        assert_eq!(outcome(cut), json!([1, 0]), "{cut}");
    }
    for stop in ["Process running with session ID 7", "Command timed out after 2m 0s", "User aborted the command"] {
        assert_eq!(outcome(stop), json!([0, 0]), "{stop}");
    }
}

#[test]
fn an_image_is_ranked_by_its_tokens() {
    let image = json!([{ "type": "image", "mimeType": "image/png", "data": "AAAA".repeat(100_000) }]);
    let results = [
        with(result_message("image", "read", ""), "content", image),
        result_message("text", "bash", &"word".repeat(2000)),
    ];

    let found = report(&[("s.jsonl", session_text(results))]);

    let row = |at: usize| json!(["callId", "estimatedTokens", "bytes"].map(|key| &found["largestResults"][at][key]));
    assert_eq!([row(0), row(1)], [json!(["text", 2000, 8000]), json!(["image", 1500, 300_000])]);
}
