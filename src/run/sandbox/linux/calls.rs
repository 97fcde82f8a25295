//! seccomp: the system calls that would get round Landlock or the limits. They fail with an error
//! rather than end the program, because runtimes try some of them and carry on.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch, apply_filter, sock_filter,
};

#[rustfmt::skip]
const NOBODY_MAY: &[c_long] = &[
    // The network, and local services.
    SYS_socket, SYS_connect, SYS_bind,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_setpriority,
    SYS_ioprio_set,
    // Storage that outlives the run, or that the limits do not see.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget,
    SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_memfd_create,
    SYS_memfd_secret, SYS_add_key, SYS_request_key, SYS_keyctl,
    // Changes to files that Landlock does not cover.
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr, SYS_fchown, SYS_fchownat,
    // Ways round this filter, and parts of the kernel that no solution needs.
    SYS_io_uring_setup, SYS_open_by_handle_at, SYS_unshare, SYS_setns, SYS_mount, SYS_bpf,
    SYS_perf_event_open, SYS_userfaultfd, SYS_syslog,
];
/// A linker has to make its output executable.
const ONLY_TOOLS_MAY: &[c_long] =
    &[SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_truncate, SYS_fallocate];
/// Older forms of those calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: (&[c_long], &[c_long]) =
    (&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat], &[SYS_chmod]);
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: (&[c_long], &[c_long]) = (&[], &[]);

/// The calls that open a file, each with the place of its flags.
const OPENERS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];
/// The only `ioctl` requests allowed. Each file system adds its own, and some of those change a file
/// that is open only for reading.
const HARMLESS_REQUESTS: [Ioctl; 8] =
    [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
/// The number of `fchmodat2`. Calls from there on, x32's among them, have not been vetted.
const FIRST_UNKNOWN: u32 = 452;

pub fn can_restrict() -> bool {
    // SAFETY: this only asks for the current mode.
    architecture().is_some() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
}

/// Binds this process and all its descendants.
pub fn restrict(is_tool: bool) -> Result<(), Error> {
    let Some(architecture) = architecture().filter(|_| can_restrict()) else { return Ok(()) };
    let refusal = SeccompAction::Errno(EPERM as u32);
    let filter = SeccompFilter::new(refused(is_tool)?, SeccompAction::Allow, refusal, architecture);
    apply_filter(&BpfProgram::try_from(filter?)?)?;
    apply_filter(&older_kernel())
}

fn architecture() -> Option<TargetArch> {
    std::env::consts::ARCH.try_into().ok()
}

/// Each call with the cases in which it is refused; none means always.
fn refused(is_tool: bool) -> Result<BTreeMap<i64, Vec<SeccompRule>>, Error> {
    let when = |argument, test: SeccompCmpOp, value: c_int| {
        let condition =
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)?;
        SeccompRule::new(vec![condition])
    };
    let has = |argument, flag: c_int| when(argument, MaskedEq(flag as u64), flag);
    let always = |calls: [&[c_long]; 2]| calls.concat().into_iter().map(|call| (call, Vec::new()));

    let mut rules = BTreeMap::from_iter(always([NOBODY_MAY, OLDER_FORMS.0]));
    rules.insert(SYS_clone, vec![has(0, CLONE_NEWUSER)?]);
    // Unlike a stream, one of a pair of datagram sockets can send to any address.
    let datagrams = [SOCK_DGRAM, SOCK_RAW].map(|kind| when(1, MaskedEq(0xf), kind));
    rules.insert(SYS_socketpair, datagrams.into_iter().collect::<Result<_, _>>()?);
    let is_not =
        |request| SeccompCondition::new(1, SeccompCmpArgLen::Dword, Ne, request as u32 as u64);
    let is_unlisted = HARMLESS_REQUESTS.map(is_not).into_iter().collect::<Result<_, _>>()?;
    rules.insert(SYS_ioctl, vec![SeccompRule::new(is_unlisted)?]);
    for call in [
        SYS_prlimit64,
        SYS_sched_setaffinity,
        SYS_sched_setscheduler,
        SYS_sched_setparam,
        SYS_sched_setattr,
    ] {
        // Process 0 is the caller.
        rules.insert(call, vec![when(0, Ne, 0)?]);
    }
    if !is_tool {
        // Such pages can be kept while they no longer count as resident.
        rules.insert(SYS_mmap, vec![has(3, MAP_SHARED | MAP_ANONYMOUS)?]);
        rules.extend(always([ONLY_TOOLS_MAY, OLDER_FORMS.1]));
        for &(call, flags) in OPENERS {
            rules.insert(call, vec![has(flags, O_TMPFILE)?]);
        }
    }
    Ok(rules)
}

/// Says "no such call" to the unknown ones, and to two whose flags a filter cannot see. Libraries
/// then fall back on `clone` and `openat`. seccompiler has no way to state a range of calls.
fn older_kernel() -> BpfProgram {
    let step = |code: u32, k, jt| sock_filter { code: code as u16, jt, jf: 0, k };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 3),
        step(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3 as u32, 2),
        step(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2 as u32, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
    ]
}
