"""The Debian packages that hold the fonts and photos of training, and their files."""

from pathlib import Path

PACKAGES = (
    "fonts-allerta fonts-breip fonts-bwht fonts-comic-neue fonts-dejavu-core "
    "fonts-dkg-handwriting fonts-font-awesome fonts-humor-sans fonts-liberation "
    "fonts-material-design-icons-iconfont fonts-materialdesignicons-webfont "
    "fonts-noto-color-emoji fonts-opendin fonts-roadgeek fonts-roboto-unhinted "
    "fonts-routed-gothic fonts-rufscript fonts-symbola fonts-urw-base35 fonts-wqy-microhei "
    "lomiri-wallpapers-16.04 mate-backgrounds opencv-doc palapeli-data "
    "plasma-workspace-wallpapers tuxpaint-stamps-default"
)


def installed(pattern: str) -> list[Path]:
    """Return the files under /usr/share that match a glob pattern, in order."""
    if paths := sorted(Path("/usr/share").glob(pattern)):
        return paths
    raise SystemExit(f"/usr/share/{pattern} is missing. Run: sudo apt install {PACKAGES}")
