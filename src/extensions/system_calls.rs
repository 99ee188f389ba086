//! The system calls that a plugin is denied.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

// These are the same on every architecture, though libc names them on only some.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;

const DENIED: &[c_long] = &[
    // A ring can open sockets unseen by this filter.
    libc::SYS_io_uring_setup,
    libc::SYS_io_uring_enter,
    libc::SYS_io_uring_register,
    // Other processes' memory and descriptors.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_shmat,
    // The kernel's keyrings.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // Leaving the process group, by which it is killed.
    libc::SYS_setpgid,
    libc::SYS_setsid,
    // Changes by path that Landlock lets through, on some kernels or on all.
    libc::SYS_truncate,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    SYS_SETXATTRAT,
];

/// A filter that fails those calls with EPERM, and kills a program of another architecture.
pub fn filter() -> Result<BpfProgram> {
    let mut rules: BTreeMap<_, _> = DENIED.iter().map(|&call| (call, vec![])).collect();
    let not_internet = vec![argument(0, Ne, libc::AF_INET)?, argument(0, Ne, libc::AF_INET6)?];
    rules.insert(libc::SYS_socket, vec![SeccompRule::new(not_internet)?]);
    // Half of a datagram pair can send to any address. The mask takes in SOCK_RAW, its synonym.
    let datagrams = vec![argument(1, MaskedEq(0b1110), libc::SOCK_DGRAM)?];
    rules.insert(libc::SYS_socketpair, vec![SeccompRule::new(datagrams)?]);
    let another_process = vec![argument(0, Ne, 0)?];
    rules.insert(libc::SYS_prlimit64, vec![SeccompRule::new(another_process)?]);

    let denial = SeccompAction::Errno(libc::EPERM.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into()?;
    #[allow(clippy::useless_conversion, reason = "a call's number is narrower on 32-bit machines")]
    let rules = rules.into_iter().map(|(call, rules)| (call.into(), rules)).collect();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, denial.clone(), architecture)?;
    Ok(deny_x32(denial).into_iter().chain(BpfProgram::try_from(filter)?).collect())
}

fn argument(index: u8, comparison: SeccompCmpOp, value: c_int) -> Result<SeccompCondition> {
    Ok(SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.try_into()?)?)
}

/// x86-64 may offer each call again under a high number, which the rules would not match.
fn deny_x32(denial: SeccompAction) -> [sock_filter; 3] {
    const FIRST_X32_CALL: u32 = 0x4000_0000;
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, FIRST_X32_CALL, 1),
        step(libc::BPF_RET | libc::BPF_K, denial.into(), 0),
    ]
}
