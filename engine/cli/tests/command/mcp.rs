//! `blockwise mcp`, driven by the protocol's own client.

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::link::bundle_in;
use crate::support::*;

struct Agent(RunningService<RoleClient, ()>);

impl Agent {
    async fn call(&self, tool: &'static str, arguments: Value) -> Result<String, String> {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = self.0.call_tool(request).await.unwrap();
        let text = result.content[0].as_text().unwrap().text.clone();
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }
}

fn with_agent(folder: &std::path::Path, work: impl AsyncFnOnce(&Agent)) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_blockwise"));
        command.arg("mcp").current_dir(folder);
        let agent = Agent(().serve(TokioChildProcess::new(command).unwrap()).await.unwrap());
        work(&agent).await;
        agent.0.cancel().await.unwrap();
    });
}

#[test]
fn an_agent_goes_from_a_failing_project_to_a_tested_patch_and_a_link() {
    let folder = Folder::shop();
    let source = std::fs::read_to_string(folder.path("shop/prices.py")).unwrap();
    with_agent(&folder.path(""), async |agent| {
        assert_eq!(agent.0.list_all_tools().await.unwrap().len(), 7);
        let tests = agent.call("run_tests", json!({})).await.unwrap();
        assert!(
            tests.starts_with(
                "2 of 3 pass.\nTest 2, tests/test_cart.py::test_due: cart.due() gave 99, expected 90"
            ),
            "{tests}"
        );
        let evidence = agent.call("evidence", json!({"test": 2})).await.unwrap();
        assert!(evidence.contains("discount(total=100) returns 99"), "{evidence}");
        let output = agent.call("ask", json!({"question": "output"})).await.unwrap();
        assert!(output.ends_with("{\"jsonrpc\": 1}"), "{output}");
        let line = agent.call("read_file", json!({"file": "shop/prices.py", "from_line": 5})).await.unwrap();
        assert_eq!(line, "5\t    return total - total // 100");

        let edit = |new: &str| json!({"edits": [{"file": "shop/prices.py", "old": "total - total // 100", "new": new}]});
        let worse = agent.call("try_patch", edit("90")).await.unwrap();
        assert!(worse.contains("Newly fails: Test 1") && worse.contains("Mended: Test 2"), "{worse}");
        let why = agent.call("ask", json!({"question": "why", "patched": true})).await.unwrap();
        assert!(why.contains("return 90"), "{why}");
        let broken = agent.call("try_patch", edit("total *")).await.unwrap();
        assert!(broken.contains("Newly fails") && !broken.contains("Still fails"), "{broken}");
        let mended = agent.call("try_patch", edit("total - total // 10")).await.unwrap();
        assert!(mended.contains("With the patch: 3 of 3 pass."), "{mended}");
        let after = agent.call("ask", json!({"question": "why", "patched": true})).await.unwrap();
        assert!(after.starts_with("Test 2,"), "{after}");
        let diff = mended.split_once("The patch:\n").unwrap().1;
        assert_eq!(agent.call("try_patch", json!({"patch": diff})).await.unwrap(), mended);
        let cheat = json!({"edits": [{"file": "tests/test_cart.py", "old": "90", "new": "99"}]});
        assert!(agent.call("try_patch", cheat).await.unwrap_err().contains("holds tests"));
        assert_eq!(std::fs::read_to_string(folder.path("shop/prices.py")).unwrap(), source);

        let link = agent.call("link", json!({})).await.unwrap();
        assert_eq!(bundle_in(&link).place.at.unwrap().statement, "assert cart.due() == 90");

        std::fs::write(folder.path("shop/prices.py"), source.replace("100", "10")).unwrap();
        assert_eq!(agent.call("run_tests", json!({})).await.unwrap(), "3 of 3 pass.");
        assert!(agent.call("run_tests", json!({"patched": true})).await.is_err());
    });
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    let folder = Folder::with(&[
        ("outside/main.py", "print('private')"),
        ("inside/main.py", "print(open('linked.txt').read())"),
    ]);
    std::os::unix::fs::symlink(folder.path("outside"), folder.path("inside/door")).unwrap();
    std::os::unix::fs::symlink(folder.path("outside/main.py"), folder.path("inside/linked.txt")).unwrap();
    with_agent(&folder.path("inside"), async |agent| {
        for path in ["../outside", "door", folder.path("outside").to_str().unwrap()] {
            assert!(
                agent
                    .call("run_tests", json!({"path": path}))
                    .await
                    .unwrap_err()
                    .contains("not a folder under")
            );
        }
        for file in ["../outside/main.py", "door/main.py", "linked.txt"] {
            assert!(
                agent.call("read_file", json!({"file": file})).await.unwrap_err().contains("has no file")
            );
        }
        assert!(agent.call("run_tests", json!({})).await.unwrap().contains("linked.txt, which was left out"));
    });
}

#[test]
fn a_long_answer_is_paged_and_a_hidden_test_is_kept() {
    let tests = "from total import total\ndef test_long():\n    assert total(range(900)) == 1\ndef test_secret():  # hidden\n    assert total([7777, 1]) == 7778\n";
    let folder = Folder::with(&[("total.py", TOTAL), ("test_total.py", tests)]);
    with_agent(&folder.path(""), async |agent| {
        let page =
            async |page: usize| agent.call("ask", json!({"question": "history t", "page": page})).await;
        let (first, second) = (page(1).await.unwrap(), page(2).await.unwrap());
        assert!(first.len() < 6200 && first.ends_with("page: 2.)") && first != second, "{first}");
        assert!(page(99).await.is_err());
        let attempts = [
            ("run_tests", json!({})),
            ("findings", json!({})),
            ("evidence", json!({"test": 2})),
            ("read_file", json!({"file": "test_total.py"})),
            ("ask", json!({"question": "value open('test_total.py').read() at step 9"})),
            ("link", json!({})),
        ];
        for (tool, arguments) in attempts {
            let (Ok(text) | Err(text)) = agent.call(tool, arguments).await;
            assert!(!text.contains("777") && !text.contains("#v2="), "{tool}: {text}");
        }
    });
}

#[test]
fn no_range_of_lines_gives_a_part_of_a_private_key() {
    let notes = "-----BEGIN RSA PRIVATE KEY-----\nMIIEvQ\nMIIEvR\n-----END RSA PRIVATE KEY-----\nthe rest\n";
    let folder = Folder::with(&[("main.py", "print(1)\n"), ("notes.txt", notes)]);
    with_agent(&folder.path(""), async |agent| {
        for (from, to) in [(1, 5), (1, 2), (2, 3), (3, 5)] {
            let range = json!({"file": "notes.txt", "from_line": from, "to_line": to});
            let text = agent.call("read_file", range).await.unwrap();
            assert!(!text.contains("MIIE") && text.contains("[key removed]"), "{text}");
            assert_eq!(text.ends_with("5\tthe rest"), to == 5, "{text}");
        }
    });
}
