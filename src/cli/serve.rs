//! `gridwright serve`.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use super::console;
use super::failure::{Exit, Failure};
use crate::arena::cores;
use crate::text::printable;
use crate::web::serve::{self, App, Served};

const DEFAULT_FOLDER: &str = "runs";
const DEFAULT_PORT: u16 = 4743;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright serve
  gridwright serve experiments --port 8080")]
pub(super) struct Serve {
    /// A folder of runs, or one run [default: runs]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one [default: 4743, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Serve {
    pub fn execute(&self) -> Result<Exit, Failure> {
        // The first run creates `runs`. Any other folder that is missing was probably mistyped.
        let folder = self.folder.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER));
        if !folder.ends_with(DEFAULT_FOLDER) || folder.exists() {
            folder.read_dir().map_err(|error| Failure::at_path(folder, error))?;
        }
        let listener = self.listen()?;
        let app = App::new(folder.into(), Served::all(), cores());
        console::print(format!("http://{}/?token={}\n", listener.local_addr()?, app.token))?;
        let name = printable(&folder.to_string_lossy());
        console::say(format!("Serving the runs in {name}. Open the address above; Ctrl-C stops."));
        serve::serve(listener, app)?;
        Ok(Exit::DONE)
    }

    fn listen(&self) -> Result<TcpListener, Failure> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let Some(port) = self.port else {
            return Ok(bind(DEFAULT_PORT).or_else(|_| bind(0))?);
        };
        bind(port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                Failure::new(format!("port {port} is in use; --port 0 picks a free one"))
            }
            _ => Failure::new(format!("cannot listen on port {port}: {error}")),
        })
    }
}
