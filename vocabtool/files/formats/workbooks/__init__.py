"""ODS, XLSX and XLS.

Reading
    read        calamine reads the cells
    vet_ods     what calamine would misread in the XML, and what it would not survive
    vet_xlsx    likewise
    zeros       the zeros that a sheet shows around a number, which calamine drops
    bounds      how much room a workbook may claim

Writing
    write       refuses what a format cannot hold, and picks the writer
    write_ods   odfpy builds the document
    write_xlsx  openpyxl builds the workbook
    values      which cells are numbers, dates and truth values
    body        the rows under the header, which are streamed into what those two built
"""

from vocabtool.files.formats.workbooks.read import read_workbook
from vocabtool.files.formats.workbooks.write import require_room, write_workbook

__all__ = ["read_workbook", "require_room", "write_workbook"]
