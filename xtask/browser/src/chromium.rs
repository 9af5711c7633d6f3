//! One Chromium process, and the DevTools protocol over its pipe.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Backend;

/// How long anything may take. It is reached only by a failure, however busy the machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

const VARIABLE: &str = "ENGINE_CHROMIUM";
const NAMES: &[&str] = &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--password-store=basic",
    "--disable-dev-shm-usage",
    // These halve its start: it has no toolbar to draw, and no pages but the test's.
    "--kiosk",
    "--disable-gpu-rasterization",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    "--disable-extensions",
    "--disable-breakpad",
    // Nothing but the test's own server is reached.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    // Pixels are as the game wrote them, whatever the machine's GPU and display.
    "--force-color-profile=srgb",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    // Sound is locked until a gesture, as it is for a visitor, and never reaches the speakers.
    "--autoplay-policy=document-user-activation-required",
    "--mute-audio",
];
const WEBGPU: &[&str] = &[
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
];

/// Chromium reads descriptor 3 and writes 4, and the standard library can hand over only 0 to 2.
const WITH_PIPE: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

/// It ends when this is dropped. If the test is killed, the pipe closes, which ends it too.
pub(crate) struct Chromium {
    process: RefCell<Child>,
    messages: Receiver<Value>,
    last_id: Cell<u64>,
    /// Those that nobody has taken yet.
    events: RefCell<Vec<Value>>,
    home: TempDir,
}

impl Chromium {
    pub(crate) fn start(backend: Backend, flags: &[String]) -> Self {
        let home = tempfile::Builder::new().prefix("chromium-").tempdir().expect("a home folder");
        let mut command = Command::new("sh");
        command.args(["-c", WITH_PIPE]).arg(program()).args(FLAGS);
        command.args(if backend == Backend::WebGpu { WEBGPU } else { &[] }).args(flags);
        // As root it refuses to start with its sandbox.
        command.args(is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", home.path().join("profile").display()));
        command.arg("about:blank").env("TMPDIR", home.path());
        let log = File::create(home.path().join("log")).expect("a file for Chromium's log");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let mut process = command.spawn().expect("Chromium is started through `sh`");

        let output = BufReader::new(process.stdout.take().expect("it was piped"));
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let messages = output.split(0).map_while(Result::ok);
            let mut messages = messages.filter_map(|bytes| serde_json::from_slice(&bytes).ok());
            messages.try_for_each(|message| sender.send(message))
        });
        let (last_id, events) = Default::default();
        let chromium = Self { process: process.into(), messages, last_id, events, home };
        let folder = chromium.downloads();
        let rule = json!({ "behavior": "allow", "downloadPath": folder, "eventsEnabled": true });
        chromium.call("Browser.setDownloadBehavior", rule);
        chromium
    }

    pub(crate) fn downloads(&self) -> PathBuf {
        self.home.path().join("downloads")
    }

    /// What Chromium itself has printed.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.home.path().join("log")).unwrap_or_default()).into()
    }

    /// A command to the browser as a whole.
    #[track_caller]
    pub(crate) fn call(&self, method: &str, params: Value) -> Value {
        match self.try_call(None, method, params, PATIENCE) {
            Ok(result) => result,
            Err(error) => panic!("{error}"),
        }
    }

    /// A command to the tab of `session`. Events that arrive before its answer are kept.
    pub(crate) fn try_call(
        &self,
        session: Option<&str>,
        method: &str,
        params: Value,
        patience: Duration,
    ) -> Result<Value, String> {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let mut command = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        if let Some(pipe) = &mut self.process.borrow_mut().stdin {
            // If it has ended, the other pipe says so.
            _ = pipe.write_all(format!("{command}\0").as_bytes());
        }
        let deadline = Instant::now() + patience;
        loop {
            match self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) if event["id"].is_null() => self.events.borrow_mut().push(event),
                Ok(late) if late["id"] != id => {}
                Ok(mut answer) if answer["error"].is_null() => return Ok(answer["result"].take()),
                Ok(answer) => return Err(format!("{method} failed: {}", answer["error"])),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!("{method} got no answer in {patience:?}"));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!("Chromium ended before {method}:\n{}", self.log()));
                }
            }
        }
    }

    /// Takes out the events that have arrived and are `wanted`.
    pub(crate) fn take_events(&self, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut events = self.events.borrow_mut();
        events.extend(self.messages.try_iter());
        events.extract_if(.., |event| wanted(event)).collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let process = self.process.get_mut();
        // With its pipe closed it shuts down, helpers first, and then nothing writes to its home.
        drop(process.stdin.take());
        let deadline = Instant::now() + Duration::from_secs(10);
        while matches!(process.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        _ = process.kill();
        _ = process.wait();
    }
}

fn program() -> PathBuf {
    if let Some(chosen) = env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
        return chosen.into();
    }
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let mut paths = NAMES.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
    paths.find(|path| path.is_file()).unwrap_or_else(|| {
        panic!("there is no Chromium on PATH. Install it, or set {VARIABLE} to its path.")
    })
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}
