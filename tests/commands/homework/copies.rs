//! The students' copy, and `try` on it.

use serde_json::{Value, json};

use super::{assignment, example};
use crate::harness::{Folder, text};

fn copy_of(question: &str) -> Folder {
    let folder = Folder::new().with("hw.toml", assignment(question));
    folder.expect(0, &["sheet", "hw.toml", "-o", "copy.toml"]);
    folder
}

fn tried(folder: &Folder, answer: &str) -> Value {
    folder.json(&["try", "copy.toml", "q", answer])
}

#[test]
fn a_copy_holds_nothing_that_the_sheet_does_not_show() {
    let secrets = r#"
        definitions = "let secret = 7771\nlet shown = 5"
        given = "let twice(t) = 2*t*w"
        vary = { w = [31], unseen = [7772] }
        ---
        prompt = '''Take `{pulsecheck} shown`. <!-- 7773 -->

::: solution
It is 7774.
:::
'''
        key = "secret + unseen + 7775"
        solution = "7776"
        mistake = [{ key = "7777", feedback = "7778", code = "slip" }]
        sample = [{ answer = "7779", result = "incorrect" }]
        [[question]]
        id = "r"
        accept = "answer > 7770"
        where = "c > 7769"
        [[question]]
        id = "p"
        lemmas = ["small"]
        prove = """
        lemma small
          given a in [0, 1]
          show a^2 <= a
        proof
          have a*(1 - a)*7768 >= 0
        end
        theorem smaller
          given a in [0, 1] # 7767
          show a^3 <= a
        proof
          have a^3*7766 <= a^2*7766 <= a*7766 by small
        end
        """
    "#;
    let folder = copy_of(secrets);
    folder.expect(0, &["sheet", "hw.toml", "--solutions", "-o", "with.toml"]);
    let copy = folder.read("copy.toml");
    assert_eq!(copy, folder.read("with.toml"));
    for secret in ["777", "776", "secret", "unseen", "slip", "23318"] {
        assert!(!copy.contains(secret), "{secret} is in {copy}");
    }
    assert!(copy.contains("Take 5.") && copy.contains("twice(t) = 2*t*31"), "{copy}");
    assert_eq!(tried(&folder, "twice(1)")["status"], "read");
    assert_eq!(tried(&folder, "secret")["status"], "unclear");
    let proof = folder.json(&["try", "copy.toml", "p", "have a^2 <= a by small\nhave a <= a/2"]);
    assert!(proof["status"] == "faulty" && text(&proof["feedback"]).contains("Line 2"), "{proof}");
}

#[test]
fn a_right_and_a_wrong_answer_look_alike() {
    for (question, right, wrong) in [
        ("key = 18", "18", "19"),
        ("choices = ['yes', 'no']\nkey = 'no'", "no", "yes"),
        ("key = '{1, 2}'\nunordered = true", "1, 2", "1, 2, 3"),
        ("key = 'n^2'\norder = 'n -> oo'", "O(n^2)", "O(n)"),
        ("theorem = { target = 'x', eps = '1/4' }", "k = 8, gamma = 1/100", "k = 1, gamma = 1"),
        ("key = 'x'\nnetwork = { activation = 'leaky_relu', slope = '1/2' }", "(σ(x) - σ(-x))/1.5", "σ(x) - σ(-x)"),
        (
            "steps = true\nfrom = '(x + 1)^2'\nkey = 'x^2 + 2x + 1'",
            "= x^2 + x + x + 1 = x^2 + 2x + 1",
            "= x(x + 1) + x + 1 = x^2 + x + x + 1",
        ),
    ] {
        let folder = copy_of(question);
        let [right, wrong] = [right, wrong].map(|answer| tried(&folder, answer));
        assert_eq!(right["status"], "read", "{right}");
        for field in ["status", "code", "feedback", "network"] {
            assert_eq!(right[field], wrong[field], "{question}");
        }
    }
}

#[test]
fn a_copy_shows_the_faults_that_need_no_key() {
    let network = "key = 'abs(x)'\nfor = 'x in R'\nnetwork = { neurons = 2 }";
    for (question, answer, status, code) in [
        ("key = 18", "half of 36", "unclear", json!("unreadable")),
        ("key = 18", "2m", "unclear", json!("unknown-symbol")),
        ("key = 18", "1/2pi", "unclear", json!(null)),
        ("key = 18", "3*6 = 19", "faulty", json!("false-link")),
        ("key = '(1, 2)'", "1, 2, 3", "faulty", json!("wrong-length")),
        (network, "relu(x) + relu(-x) + relu(x - 1)", "faulty", json!("network-too-large")),
        ("steps = true\nfrom = '2(x + 1)'\nkey = '2x + 2'", "= 2x + 1 = 2x + 2", "faulty", json!("false-link")),
        ("manual = true", "Because.", "read", json!(null)),
    ] {
        let found = tried(&copy_of(question), answer);
        assert_eq!((text(&found["status"]), &found["code"]), (status, &code), "{answer}");
    }
    let folder = copy_of(network);
    let printed = folder.expect(0, &["try", "copy.toml", "q", "h = relu(x), y = 2h"]).stdout;
    assert!(
        printed.starts_with("q: read\n    Read as: 2*relu(x)\n    It has 1 hidden unit in one layer."),
        "{printed}"
    );
    folder.expect(3, &["try", "copy.toml", "q", "relu(x"]);
}

#[test]
fn copies_go_by_variant_or_by_student_and_replace_no_assignment() {
    let folder = example().with("other.toml", assignment("key = 1"));
    folder.expect(0, &["sheet", "hw.toml", "--roster", "class.csv", "-o", "copy.toml"]);
    let copy = folder.read("copy-made-up-2.toml");
    assert!(copy.contains("Made-up student 2") && copy.contains("{40}") && !copy.contains("variant ="), "{copy}");
    for (arguments, cause) in [
        ("sheet other.toml -o other.toml", "one of the inputs"),
        ("sheet other.toml -o hw.toml", "may be an assignment"),
        ("grade copy-made-up-2.toml class.csv", "has no keys"),
        ("practice hw.toml", "is not a students' copy"),
        ("try copy-made-up-2.toml q1 1 --reveal", "no key to reveal"),
    ] {
        let run = folder.expect(2, &arguments.split(' ').collect::<Vec<_>>());
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    let leaning =
        Folder::new().with("hw.toml", assignment("definitions = 'let k = 4'\ngiven = 'let m = 2k'\n---\nkey = 1"));
    assert!(leaning.expect(2, &["sheet", "hw.toml", "-o", "copy.toml"]).stderr.contains("must not hold"));
}
