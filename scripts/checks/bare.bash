# A bare Debian 12 for the checks that need one. It takes root.

bare_base=$root/build/bare-base

# new_bare_system FOLDER: a fresh copy, with nothing but Debian's essential packages and apt.
new_bare_system() {
  if ((EUID != 0)); then
    echo "This check uses chroot, and so needs root." >&2
    return 1
  fi
  need_packages debootstrap
  if [[ ! -d $bare_base ]]; then
    rm -rf --one-file-system "$bare_base.part"
    unshare --mount debootstrap --variant=minbase bookworm "$bare_base.part" >/dev/null
    mv "$bare_base.part" "$bare_base"
  fi
  rm -rf --one-file-system "$1"
  cp -a "$bare_base" "$1"
  cp /etc/hosts /etc/resolv.conf "$1/etc"
}

# in_system FOLDER SCRIPT: runs it there with none of our variables. The mounts are private, and end with it.
in_system() {
  unshare --mount bash -ec '
    mount -t proc proc "$0/proc"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
    exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin bash -euc "$1"' "$1" "$2"
}
