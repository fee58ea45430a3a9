//! Writing files without losing any: what an output may replace, and writing it whole or not at all.

mod guard;
mod kind;

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub use guard::{OutputError, check_outputs};
pub use kind::FileKind;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The absolute path that writing to this one would reach, whether or not a file is there yet.
fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match (fs::read_link(&path), path.parent(), path.file_name()) {
            (Ok(target), Some(folder), _) => path = folder.join(target),
            (_, Some(folder), Some(name)) => return Ok(folder.canonicalize()?.join(name)),
            _ => break,
        }
    }
    path.canonicalize()
}

fn folder_of(destination: &Path) -> &Path {
    destination.parent().unwrap_or(destination)
}

/// Writes a file without a name beside `path`, and renames it on success. So a failure leaves what was there, and a
/// process that is killed leaves no draft.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        Ok::<_, E>(out.flush()?)
    };
    let existing = fs::metadata(path).ok();
    // Renaming onto a device or a pipe would replace it.
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fill(&File::options().write(true).open(path)?);
    }
    let path = destination(path)?;
    let unnamed = tempfile::tempfile_in(folder_of(&path))?;
    fill(&unnamed)?;
    Ok(put_in_place(&unnamed, &path, existing.map(|found| found.permissions()))?)
}

fn put_in_place(mut unnamed: &File, path: &Path, permissions: Option<fs::Permissions>) -> io::Result<()> {
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let draft = tempfile::Builder::new().prefix(".mlirscope").make_in(folder_of(path), |draft| {
        #[cfg(target_os = "linux")]
        if link(unnamed, draft).is_ok() {
            return Ok(());
        }
        // Not every file system can name an open file.
        unnamed.rewind()?;
        let mut copy = File::create_new(draft)?;
        io::copy(&mut unnamed, &mut copy).map(drop).inspect_err(|_| drop(fs::remove_file(draft)))
    })?;
    permissions.map_or(Ok(()), |permissions| fs::set_permissions(draft.path(), permissions))?;
    draft.persist(path).map_err(|failure| failure.error)
}

#[cfg(target_os = "linux")]
fn link(unnamed: &File, name: &Path) -> rustix::io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    linkat(CWD, format!("/proc/self/fd/{}", unnamed.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft_is_ever_seen() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        let count = || fs::read_dir(folder.path()).unwrap().count();
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(b"half")?;
            assert!(cfg!(windows) || count() == 1, "a kill here would leave a draft");
            Err(io::Error::other("disk full"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, real, plain] = ["link", "real", "plain"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        symlink("real", &link).unwrap();
        write_atomically(&link, |out| out.write_all(b"first")).unwrap();
        fs::write(&plain, "").unwrap();
        assert_eq!(mode(&real), mode(&plain));
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        write_atomically(&link, |out| out.write_all(b"second")).unwrap();
        assert!(link.is_symlink() && mode(&real) == 0o600);
        assert_eq!(fs::read(&real).unwrap(), b"second");
    }
}
