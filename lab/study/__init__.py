"""The confidence study: is a gun's confidence faithful, and does combining guns by it pay?"""
