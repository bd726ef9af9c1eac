#!/usr/bin/env bash
# Install or upgrade Kowairo as a service, with its models and compiled kernels.
#
#   sudo systemd/install.sh [--from FOLDER] [NAME]     the system unit (ALSA)
#   systemd/install.sh --user [--from FOLDER] [NAME]   the user unit (PulseAudio, PipeWire)
#
# NAME is the instance, "mic" unless given. --from takes the models from a folder.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
name=mic scope=--system from=()
while (($#)); do
    case $1 in
    --user) scope=--user ;;
    --from) from=(--from "$(realpath "${2:?--from needs a folder}")") && shift ;;
    -*) sed -n '2,7s/^# \?//p' "$0" && exit 2 ;;
    *) name=$1 ;;
    esac
    shift
done
if [[ ! $name =~ ^[A-Za-z0-9][A-Za-z0-9_-]*$ ]]; then
    echo "an instance's name may hold letters, digits, _ and -" >&2 && exit 2
fi

as_service=()
if [[ $scope == --user ]]; then
    base=${XDG_CONFIG_HOME:-$HOME/.config}
    venv=$HOME/.local/opt/kowairo settings=$base/kowairo bin=$HOME/.local/bin
    unit=$here/user/kowairo@.service units=$base/systemd/user
else
    ((EUID == 0)) || { echo "run this with sudo, or add --user" >&2 && exit 1; }
    venv=/opt/kowairo settings=/etc/kowairo bin=/usr/local/bin
    unit=$here/kowairo@.service units=/etc/systemd/system
    id kowairo &>/dev/null ||
        useradd --system --user-group --groups audio --home-dir /var/lib/kowairo \
            --shell /usr/sbin/nologin kowairo
    install -d -o kowairo -g kowairo -m 750 /var/lib/kowairo /var/cache/kowairo
    as_service=(setpriv --reuid kowairo --regid kowairo --init-groups)
    # A home folder or a mounted stick is usually closed to other users.
    ((${#from[@]} == 0)) || as_service+=(--{inh,ambient}-caps=+dac_read_search)
    as_service+=(env HOME=/var/lib/kowairo
        STATE_DIRECTORY=/var/lib/kowairo CACHE_DIRECTORY=/var/cache/kowairo)
fi

umask 022
"${PYTHON:-/usr/bin/python3}" -m venv "$venv"
"$venv/bin/pip" install --quiet --constraint "$here/../requirements.lock" "$here/.."
install -d "$bin" "$settings" "$units"
ln -sf "$venv/bin/kowairo" "$bin/kowairo"
install -m 644 "$unit" "$units"

config=$settings/$name.toml
if [[ ! -e $config ]]; then
    port=$((5570 + $(find "$settings" -maxdepth 1 -name '*.toml' ! -name kowairo.toml | wc -l)))
    sed "s|^# endpoint = .*|endpoint = \"tcp://127.0.0.1:$port\"|" "$here/kowairo.toml" >"$config"
fi
(cd / && "${as_service[@]}" "$venv/bin/kowairo" models prepare --config "$config" "${from[@]}")

if [[ -d /run/systemd/system ]]; then
    systemctl "$scope" daemon-reload
    systemctl "$scope" enable "kowairo@$name"
    systemctl "$scope" restart "kowairo@$name"
    echo "kowairo@$name is running; its settings are in $config"
else
    echo "installed, but systemd is not running; later: systemctl $scope enable --now kowairo@$name"
fi
