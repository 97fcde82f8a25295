//! Who a program runs as. The kernel counts processes per user and never limits root's, so a
//! program gets a user namespace or, under root, a user of its own.

use std::ffi::CStr;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::process::{
    Gid, Pid, Resource, Rlimit, Uid, WaitOptions, geteuid, getppid, getrlimit, setrlimit, waitpid,
};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, capabilities,
    configure_capability_in_ambient_set, set_capabilities, set_capabilities_secure_bits,
    set_thread_groups, set_thread_res_gid, set_thread_res_uid,
};

/// With a launcher's process number added, a user id above those of accounts and containers.
const SPARE_USERS: u32 = 0x7000_0000;
/// For containers that have only 16 bits of ids.
const NOBODY: u32 = 65534;

/// Whether this process has a namespace in which the kernel counts its descendants apart.
static IS_COUNTED_APART: AtomicBool = AtomicBool::new(false);

/// Gives an ordinary user's launcher a namespace, where allowed. No ids are mapped into it: files
/// work without that, and some systems forbid it.
pub fn enter_namespace() {
    // SAFETY: a new user namespace touches neither memory nor open files.
    let entered = !geteuid().is_root() && unsafe { libc::unshare(libc::CLONE_NEWUSER) } == 0;
    IS_COUNTED_APART.store(entered && counts_by_namespace(), Relaxed);
}

/// Before Linux 5.14, all of a user's threads count towards the limit of any one namespace.
fn counts_by_namespace() -> bool {
    // SAFETY: `utsname` is plain bytes, and its release ends with a zero byte even if the call fails.
    unsafe {
        let mut system: libc::utsname = std::mem::zeroed();
        libc::uname(&mut system);
        CStr::from_ptr(system.release.as_ptr()).to_str().is_ok_and(is_5_14_or_later)
    }
}

fn is_5_14_or_later(release: &str) -> bool {
    let mut numbers =
        release.split(|c: char| !c.is_ascii_digit()).map(|it| it.parse().unwrap_or(0));
    (numbers.next(), numbers.next()) >= (Some(5), Some(14))
}

/// Gives up root's powers, and limits processes and threads if they are counted apart.
pub fn assume(most_tasks: u64) -> io::Result<()> {
    let is_root = geteuid().is_root();
    let is_apart =
        if is_root { become_spare_user().is_ok() } else { IS_COUNTED_APART.load(Relaxed) };
    if is_root {
        shed_capabilities()?;
    }
    if is_apart {
        let most = Some(most_tasks.min(getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX)));
        setrlimit(Resource::Nproc, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// Whether [`assume`] can limit processes. Only trying tells, so a child tries.
pub fn is_available() -> bool {
    // SAFETY: the child makes only system calls, and then exits without unwinding.
    let child = unsafe { libc::fork() };
    if child == 0 {
        enter_namespace();
        let works = IS_COUNTED_APART.load(Relaxed) || become_spare_user().is_ok();
        // SAFETY: `_exit` is always safe to call.
        unsafe { libc::_exit(i32::from(!works)) };
    }
    let wait = |child| rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
    let ended = Pid::from_raw(child.max(0)).and_then(|child| wait(child).ok()?);
    ended.is_some_and(|(_, status)| status.exit_status() == Some(0))
}

fn become_spare_user() -> rustix::io::Result<()> {
    let switch = |id| {
        let (group, user) = (Gid::from_raw(id), Uid::from_raw(id));
        set_thread_res_gid(group, group, group).and_then(|()| set_thread_res_uid(user, user, user))
    };
    // Otherwise the change of user clears the capability that is to stay, and `access` ignores it.
    set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    set_thread_groups(&[])?;
    switch(SPARE_USERS + Pid::as_raw(getppid()) as u32).or_else(|_| switch(NOBODY))
}

/// Keeps only the power to pass file modes, since toolchains and the build cache lie in root's
/// private home. It gives no way past Landlock, which alone decides what may be opened.
fn shed_capabilities() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
    if !kept.is_empty() {
        configure_capability_in_ambient_set(kept, true)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn releases_are_compared_as_numbers() {
        let releases = ["4.19.0-25", "5.4.0-150-generic", "5.13.19", "5.14-rc1", "6.1.0", "10.0"];
        assert_eq!(releases.map(super::is_5_14_or_later), [false, false, false, true, true, true]);
    }
}
