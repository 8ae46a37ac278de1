import json
import re
from pathlib import Path

import pytest

from goodcall.outline.lint import lint
from goodcall.outline.render import render
from goodcall.outline.session.summary import NO_MODEL_NOTE, SessionFacts, summarize
from goodcall.outline.tree import walk
from goodcall.transcripts.activity import ToolCall, read_session
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session, stamp

FIXTURES = Path(__file__).parent.parent / "fixtures/clients"


def built_in(files):
    return summarize(SessionFacts(read_session(files)), {})


class Work(Session):
    def agent(self, text):
        self.write(self.record("assistant", [{"type": "text", "text": text}]))
        return self

    def tool(self, name, output="", *, failed=False, **arguments):
        id = f"toolu_{stamp()}"
        self.write(self.record("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}]))
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self.write(self.record("user", [result]))
        return self

    def edit(self, path, **options):
        return self.tool("Edit", file_path=f"{self.cwd}/{path}", old_string="a", new_string="b", **options)

    def shell(self, command, output="", **options):
        return self.tool("Bash", output, command=command, **options)

    def branches(self):
        [summary] = built_in([str(self.file)])
        return {each.text: " | ".join(below.text for below in walk(each.children)) for each in summary.children}


@pytest.fixture
def work(home):
    return Work(home).say("make the checkout safer")


def test_a_summary_tells_what_a_successor_needs_and_stores_nothing(home, work):
    work.say(GOOD_CALL, PROPOSAL).edit("src/pay.py").edit("src/never.py", failed=True)
    todos = [{"content": "Drop the retry", "status": "completed"}, {"content": "Add a key", "status": "pending"}]
    work.tool("TodoWrite", todos=todos).shell("pytest -q | tail -1", "1 failed, 7 passed in 2s")
    work.shell('git commit -am "Stop retrying" && git push', "[fix/pay 1a2b3c4] Stop retrying")
    work.shell('gh pr create --title "No retries"', "https://example.test/acme/shop/pull/12")
    work.agent("- `src/pay.py` — charges once and reports a failure.\n\nShould refunds get the same treatment?")
    outline = home.run("gist", "summary", work.file, "--width", "200", check=0).stdout
    for expected in (
        "a. `src/pay.py`\n            ↪ Charges once and reports a failure.",
        f"▸ Decisions\n        ↪ “{GOOD_CALL}”",
        "▸ Next\n        i. Add a key\n    ▸ State",
        *("branch `fix/pay`", "1 commit, pushed", "1a2b3c4", "PR #12 opened", "failed", "7 passed, 1 failed"),
        "▸ Open questions\n        ↪ Should refunds get the same treatment?",
    ):
        assert expected in outline
    assert "never.py" not in outline
    assert sorted(path.name for path in home.path.iterdir()) == [".claude"]


def test_what_was_settled_is_not_open(work):
    work.tool("TaskCreate", "Task #1 created", subject="Add a key").agent("Shall I go on?").say("yes, go on")
    work.tool("TaskUpdate", taskId="1", status="completed").agent("Why was it slow? A lock.\n\nFixed.\n\nAll done.")
    assert not {"Next", "Open questions", "Changed", "Decisions"} & work.branches().keys()


def test_a_list_that_the_work_left_behind_is_not_next(work):
    work.tool("TodoWrite", todos=[{"content": "Add a key", "status": "pending"}])
    assert work.branches()["Next"] == "Add a key"
    work.say("now the footer", "Done.").say("and the header", "Done.").say("and the menu", "Done.").agent("Done.")
    assert "Next" not in work.branches()


def test_an_approved_plan_is_next_until_an_edit(work):
    work.tool("ExitPlanMode", "approved", plan="# Plan\n\n## Steps\n1. Add a key\n2. Log it")
    assert work.branches()["Next"] == "Add a key | Log it"
    assert "Next" not in work.edit("pay.py").branches()


def test_failed_and_merely_mentioned_commands_leave_no_state(work):
    work.shell('git commit -m "One"', "hook said no", failed=True).shell('echo "git commit -m Two; pytest"')
    work.shell("cat <<EOF\ngit commit -m Three\nEOF").agent("Stopped.")
    assert work.branches()["State"] == "branch `main` | agent's last reply | Stopped."


def test_a_file_removed_with_git_is_a_change(work):
    assert work.shell("git rm -q old.py && git rm --cached kept.py").branches()["Changed"] == "`old.py` | Deleted."


def test_a_piped_test_run_is_not_taken_to_pass(work):
    assert "result not shown" in work.shell("npm test | tail -1", "Done in 3s").branches()["State"]


def test_secrets_are_redacted_everywhere(home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    work = Work(home).say(f"log in with {token} please")
    work.tool("Edit", file_path="a.py", old_string="x", new_string=f"key = '{token}'")
    work.tool("TodoWrite", todos=[{"content": f"Revoke {token}"}]).shell(f"pytest --key {token}")
    work.shell(f"git commit -m 'Add {token}'").agent(f"Set. Keep {token}?")
    outline = home.run("gist", "summary", work.file, "--json", check=0).stdout
    assert "a1B2" not in outline
    assert outline.count("REDACTED") >= 5


def test_damage_and_wrong_paths_are_named(home, work):
    work.write(b"{broken\n")
    done = home.run("gist", "summary", work.say("and go on").file, check=3)
    assert "Session summary" in done.stdout
    assert f"{work.file}:2" in done.stderr
    assert "no such file" in home.run("gist", "summary", "gone.jsonl", check=2).stderr
    (home.path / "notes.txt").write_text("hello\n")
    assert "not a transcript" in home.run("gist", "summary", "notes.txt", check=3).stderr


def test_a_subagents_edits_count(home, work):
    helper = Work(home)
    helper.file = work.file.with_suffix("") / "subagents/agent-1.jsonl"
    helper.edit("src/tax.py")
    work.tool("Agent", "done", prompt="fix tax")
    [call] = [item for item in read_session([str(work.file)]) if isinstance(item, ToolCall)]
    helper.file.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": call.id}))
    assert "src/tax.py" in work.branches()["Changed"]


def test_a_codex_command_gets_the_output_that_was_fetched_later(tmp_path):
    def exchange(id, name, arguments, output):
        yield {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments)}
        yield {"type": "function_call_output", "call_id": id, "output": output}

    payloads = [
        *exchange("1", "exec_command", {"cmd": "cargo test"}, "Process running with session ID 7\n"),
        *exchange("2", "write_stdin", {"session_id": 7}, "Process exited with code 0\n4 passed"),
    ]
    file = tmp_path / "rollout.jsonl"
    file.write_text("".join(json.dumps({"type": "response_item", "payload": each}) + "\n" for each in payloads))
    assert "4 passed" in render(built_in([str(file)]))


@pytest.mark.parametrize("file", sorted(FIXTURES.rglob("*-*.jsonl")), ids=lambda file: file.name[-20:])
def test_every_clients_summary_lints_clean(file):
    summary = built_in([str(file)])
    assert lint(render(summary)) == lint(render(summary, "responsive")) == []


def test_the_daemon_finds_a_session_by_prefix_or_folder_and_heeds_the_review(running):
    repo = running.repo("shop", "https://example.test/acme/shop.git")
    Work(running, repo, days_ago=1).say("an older piece of work")
    work = Work(running, repo).say(GOOD_CALL, PROPOSAL).agent("Done.")
    Work(running, running.path / "code/other").say("something else entirely")
    running.caught_up()
    (repo / "src").mkdir()

    def summary(*args, **options):
        return running.run("gist", "summary", "responsive", *args, check=0, **options).stdout

    assert summary(cwd=repo / "src") == summary(work.id[:8])
    assert "**Decisions**" in summary(work.id)
    [moment] = running.json("queue")
    running.run("review", "--edit", moment["id"], "summary=Refused to retry a payment call that can repeat", check=0)
    assert "Refused to retry a payment call" in summary(work.id)
    running.run("review", "--drop", moment["id"], check=0)
    assert "**Decisions**" not in summary(work.id) + summary(work.file)
    running.run("mark", "--session", work.id, check=0)
    assert "**Decisions**" in summary(work.file)
    assert "no session" in running.run("gist", "summary", "zzzzzzzz", check=2).stderr
    assert "no session" in running.run("gist", "summary", check=1).stderr


def test_a_codex_session_is_read_from_all_its_files(home):
    home.env["CODEX_HOME"] = str(FIXTURES / "codex")
    home.setup()
    home.start()
    home.caught_up()
    assert len(home.call("session", session="01a2ab9f")["files"]) == 2
    assert "Session summary" in home.run("gist", "summary", "01a2ab9f", check=0).stdout


def test_a_report_is_made_from_the_last_audit(running):
    assert "no saved audit" in running.run("gist", "report", check=1).stderr
    for days, words in enumerate(("Always run the tests before you commit.", "run the tests before committing"), 1):
        Work(running, days_ago=days).say(words, "Done.")
    [audit] = running.json("audit", "style", "all", "--all-projects")
    outline = running.run("gist", "report", "responsive", check=0).stdout
    assert audit["passed"][0]["receipts"][0]["quote"] in outline
    assert lint(outline) == []


def test_antigravitys_results_go_to_its_calls_in_order(tmp_path):
    calls = [{"name": "write_to_file", "args": {"TargetFile": f"/shop/{name}.py"}} for name in ("kept", "failed")]
    steps = [
        {"source": "USER_EXPLICIT", "type": "USER_INPUT", "content": "<USER_REQUEST>write both files</USER_REQUEST>"},
        {"source": "MODEL", "type": "PLANNER_RESPONSE", "tool_calls": calls},
        {"source": "MODEL", "type": "CODE_ACTION", "content": "Created file"},
        {"source": "MODEL", "type": "CODE_ACTION", "content": "Disk full", "status": "ERROR"},
    ]
    file = tmp_path / "transcript.jsonl"
    common = {"status": "DONE", "created_at": "2026-03-01T09:00:00Z"}
    file.write_text("".join(json.dumps(common | step | {"step_index": n}) + "\n" for n, step in enumerate(steps)))
    outline = render(built_in([str(file)]))
    assert "kept.py" in outline
    assert "failed.py" not in outline


def test_a_commit_that_is_printed_twice_is_one_commit_and_later_edits_are_one_phrase(home):
    work = Work(home).say("commit the fix")
    work.tool("Bash", "[main 1a2b3c4] Fix the total\n" * 2, command='git commit -m "Fix the total"').edit("cart.py")
    outline = render(built_in([str(work.file)]))
    assert "1 commit, no push seen" in outline
    assert ". edited after the last commit" in outline


def changes(work):
    [changed] = [each for each in built_in([str(work.file)])[0].children if each.text == "Changed"]
    return {part.text: [below.text for below in part.children] for part in changed.children}


def test_a_file_with_no_description_of_its_own_stands_alone(work):
    work.edit("cart.py").edit("test_cart.py").edit("tax.py")
    work.shell('git commit -am "Round the total once"', "[main 1a2b3c4] Round the total once")
    work.agent(
        "Updated the rounding of totals.\n\n- `cart.py`: rounds once, at the end\n- `tax.py`: Build passes cleanly"
    )
    assert changes(work) == {"`cart.py`": ["Rounds once, at the end."], "`test_cart.py`": [], "`tax.py`": []}


def test_a_commit_of_one_file_describes_it(work):
    work.edit("cart.py").shell('git commit -am "fix: round the total once"', "[main 1a2b3c4] fix: round the total once")
    assert changes(work) == {"`cart.py`": ["Round the total once."]}


def decided(home, work):
    [tree] = home.json("gist", "summary", work.file)
    branches = [each for each in tree["nodes"][0]["children"] if each["text"] == "Decisions"]
    return json.dumps(branches, ensure_ascii=False) if branches else ""


@pytest.mark.parametrize("question", ["Should the cache be Redis or in memory?", "Which cache should I use?"])
def test_an_answer_and_the_agents_own_choice_are_decisions(home, work, question):
    work.agent(question).say("Redis").agent("I chose a 60 second TTL because prices change often.")
    assert f"“Redis”: the user's answer to “{question}”" in decided(home, work)
    assert "I chose a 60 second TTL because prices change often." in decided(home, work)


def test_an_option_picked_in_a_question_prompt_is_a_decision(home, work):
    questions = [{"question": "Which cache?", "options": [{"label": "Redis (Recommended)"}, {"label": "None"}]}]
    output = 'User has answered your questions: "Which cache?"="Redis (Recommended)". You can now continue.'
    assert "“Redis”: the user's answer" in decided(home, work.tool("AskUserQuestion", output, questions=questions))


@pytest.mark.parametrize(
    "words", ["is this only for subagents?", "why not drop the retry, since the call isn't idempotent?", "yes"]
)
def test_a_question_or_a_bare_go_ahead_is_no_decision(home, work, words):
    assert decided(home, work.agent("Shall I retry or fail?").say(words).agent("Done.")) == ""


@pytest.mark.parametrize(
    "reversal", ["actually, keep the retry and send an idempotency key", "do retry there, with an idempotency key"]
)
def test_of_a_stance_and_its_reversal_only_the_last_stands(home, work, reversal):
    work.say(GOOD_CALL, PROPOSAL).agent("Removed.").say(reversal).agent("Done.")
    assert reversal in decided(home, work)
    assert GOOD_CALL not in decided(home, work)


def test_a_stance_outlasts_a_next_turn_on_another_matter(home, work):
    assert GOOD_CALL in decided(home, work.say(GOOD_CALL, PROPOSAL).agent("Removed.").say("now add a test for refunds"))


@pytest.mark.parametrize("flow", ["## Request flow\n{}", "**Request flow:**\n\n{}"])
def test_a_plans_description_of_a_flow_is_not_next(work, flow):
    items = "".join(f"{number}. The proxy does thing {number}\n" for number in range(1, 12))
    plan = f"# Plan\n\n{flow.format(items)}\n## Risks\n### 1. Timeouts\n"
    assert "Next" not in work.tool("ExitPlanMode", "approved", plan=plan).branches()


def test_eleven_steps_leave_no_group_of_one(work):
    work.tool("ExitPlanMode", "approved", plan="## Steps\n" + "".join(f"{n}. Do {n}\n" for n in range(1, 12)))
    assert re.findall(r"Steps \S+", render(built_in([str(work.file)]))) == ["Steps 1–6", "Steps 7–11"]


def test_a_closing_suggestion_is_next(work):
    work.agent("Fixed. You may want to add a test for refunds.")
    assert work.branches()["Next"] == "You may want to add a test for refunds."


def test_a_summary_opens_with_what_the_session_was_about_and_says_what_it_may_miss(home):
    work = Work(home).say("ok lets get back to main").shell("git checkout main").agent("On main.")
    work.say("add a rate limit to the login route").agent("A token bucket?").say("yes").edit("login.py")
    opening = built_in([str(work.file)])[0].children[0].text
    assert opening.endswith(f"the user asked: “add a rate limit to the login route” {NO_MODEL_NOTE}")


def test_a_session_that_begins_from_a_plan_is_about_that_plan(home):
    work, plan = Work(home), "# Limit logins\n\n## Steps\n1. Add a token bucket\n2. Test it"
    work.write(work.record("user", f"Implement the following plan:\n\n{plan}", planContent=plan))
    assert work.branches()["Next"] == "Add a token bucket | Test it"
    opening, *rest = work.edit("login.py").agent("Done.").say("commit it").branches()
    assert opening == f"The session began from an approved plan: “Limit logins” {NO_MODEL_NOTE}"
    assert "Next" not in rest


def test_an_amend_and_a_new_title_replace_the_old(work):
    work.shell('git commit -am "Fix totl"', "[main 1a2b3c4] Fix totl")
    work.shell('git commit --amend -m "Fix total"', "[main 5d6e7f8] Fix total")
    work.shell('gh pr create --title "feat!: x"', "https://example.test/acme/shop/pull/7")
    state = work.shell('gh pr edit 7 --title "feat: x"', "https://example.test/acme/shop/pull/7").branches()["State"]
    assert "1 commit, no push seen | 5d6e7f8 | Fix total |" in state
    assert "feat: x" in state
    assert "feat!" not in state


def test_a_commit_that_is_tried_again_is_one_commit(work):
    work.shell('git commit -am "Fix total" | tail -1', "lint").shell('git commit -am "Fix total" | tail -1', "ok")
    assert "1 commit, no push seen" in work.branches()["State"]


def test_no_commit_is_denied_where_one_may_have_been_made_out_of_sight(work):
    assert "no commit seen" in work.edit("cart.py").agent("Done.").branches()["State"]
    assert "no commit" not in work.say("go on").agent("Committed as `1a2b3c4`.").branches()["State"]


def test_the_last_reply_is_quoted_up_to_its_first_table_or_code(work):
    work.agent("Both are fixed. They are:\n\n| n | fix |\n|---|---|\n| 1 | rounding |\n\nEach has a test.")
    assert work.branches()["State"].endswith("agent's last reply | Both are fixed. […]")


def test_a_link_to_a_file_loses_its_address_and_a_path_in_brackets_stays(work):
    work.agent("It is in [cart.py](/shop/cart.py). It printed: no completion for your shell (/bin/fish).")
    assert work.branches()["State"].endswith("It is in cart.py. It printed: no completion for your shell (/bin/fish).")


def test_a_rejected_plan_is_told_as_such(work):
    assert "plan not approved" in work.tool("ExitPlanMode", "no", plan="# Plan", failed=True).branches()["State"]


def test_in_a_long_list_of_decisions_each_is_labelled_by_its_answer(work):
    for number in range(6):
        question = f"For cache {number}: which store should we use?"
        questions = [{"question": question, "options": [{"label": f"Store {number}"}, {"label": "None"}]}]
        work.tool("AskUserQuestion", f'"{question}"="Store {number}"', questions=questions)
    outline = render(built_in([str(work.file)]), "block", 120)
    assert "f. “Store 5”\n            ↪ the user's answer to “For cache 5: which store should we use?”" in outline
