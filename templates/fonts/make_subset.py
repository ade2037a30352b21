"""Cut STIX Two Math down to the characters that formulas commonly use.

Usage: python make_subset.py STIXTwoMath-Regular.otf   (needs fonttools and brotli)

The font is from https://github.com/stipub/stixfonts, under the licence in OFL.txt. A character
outside the subset falls back to the reader's own maths font.
"""

import sys
from pathlib import Path

from fontTools import subset

RANGES = (
    "20-7E,A0,AC,AF,B0,B1,B7,D7,F7,2C6,2DC,300-308,391-3C9,3D5,3F5,2016,2026,2032,203E,20D7,210E,"
    "2113,211D,2190-2194,21D2,21D4,2200-2212,2217,221A,221D,221E,2223,2225,2227-222B,223C,2248,"
    "2260,2261,2264,2265,226A,226B,2282,2286,22C5,22EF,2308-230B,23DE,23DF,27E8,27E9,"
    "1D434-1D467,1D4A9,1D53C,1D6FC-1D71B,1D7CF,1D7D9"
)

if __name__ == "__main__":
    output = Path(__file__).with_name("maths.woff2")
    subset.main(
        [
            sys.argv[1],
            f"--unicodes={RANGES}",
            "--layout-features=ssty,kern,dtls,flac",
            "--no-hinting",
            "--flavor=woff2",
            f"--output-file={output}",
        ]
    )
